// A uniform index picks two neighbouring cascades from one descriptor array.
Texture2D<float> cascades[4];
SamplerState smp;
cbuffer Shadows { uint first; float blend; };
Texture2D<float> Cascade(uint i) { return cascades[i & 3]; }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D<float> a = Cascade(first);
    Texture2D<float> b = Cascade(first + 1);
    return lerp(a.Sample(smp, uv), b.Sample(smp, uv), blend);
}
