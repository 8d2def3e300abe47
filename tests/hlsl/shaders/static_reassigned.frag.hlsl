// A static texture is set anew between calls of the function that reads it.
Texture2D current, history;
SamplerState smp;
static Texture2D Source;
void Bind(Texture2D t) { Source = t; }
float4 Read(float2 uv) { return Source.Sample(smp, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Bind(current);
    float4 now = Read(uv);
    Bind(history);
    return lerp(now, Read(uv), 0.9);
}
