// A uniform chooses between two textures.
// names: summer winter
// line: 11
Texture2D summer, winter;
SamplerState smp;
cbuffer Season { int month; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D t = summer;
    if (month > 9) t = winter;
    uv *= 2;
    return t.Sample(smp, uv);
}
