// A static integer, set in main, chooses a texture in a callee.
Texture2D day, night;
SamplerState smp;
static int Mode;
float4 Sky(float2 uv) {
    Texture2D t;
    if (Mode == 0) t = day; else t = night;
    return t.Sample(smp, uv);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Mode = 1;
    float4 dark = Sky(uv);
    Mode = 0;
    return Sky(uv) - 0.25 * dark;
}
