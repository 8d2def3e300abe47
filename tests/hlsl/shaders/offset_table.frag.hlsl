// Texel offsets come from a static table.
Texture2D source;
SamplerState smp;
static const int2 taps[5] = { int2(0, 0), int2(-2, 0), int2(2, 1), int2(0, -2), int2(1, 2) };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 sum = 0;
    [unroll] for (uint i = 0; i < 5; i++) {
        sum = sum * 0.5 + source.SampleLevel(smp, uv, 0, taps[i]);
    }
    return sum;
}
