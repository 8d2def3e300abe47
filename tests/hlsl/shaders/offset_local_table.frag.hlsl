// One loop fills a local table of offsets, and another uses it.
Texture2D source;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    int2 taps[4];
    [unroll] for (int i = 0; i < 4; i++) taps[i] = int2(i & 1, i >> 1) * 2 - 1;
    float4 sum = 0;
    [unroll] for (int j = 0; j < 4; j++) sum += source.Sample(smp, uv, taps[j]) * (j + 1);
    return sum;
}
