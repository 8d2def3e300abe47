// A callee supersamples its argument, which is an input, at snapped offsets.
Texture2D glyphs;
SamplerState smp;
float4 Supersample(float2 uv) {
    float4 sum = 0;
    [unroll] for (int i = 0; i < 4; i++) {
        sum += glyphs.SampleLevel(smp, EvaluateAttributeSnapped(uv, int2(i & 1, i >> 1) * 8 - 4), 0);
    }
    return sum / 4;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target { return Supersample(uv); }
