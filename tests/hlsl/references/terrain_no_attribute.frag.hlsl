// What the shader of this name does, with no resource in a variable.
Texture2D mud, moss, gravel;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 a = mud.Sample(smp, uv), b = moss.Sample(smp, uv), c = gravel.Sample(smp, uv);
    return lerp(lerp(a * a.a, b, b.a), c, c.a);
}
