// An unrolled loop that counts in floats.
Texture2D source;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 sum = 0;
    [unroll] for (float x = -2; x <= 2; x += 1) {
        float weight = 3 - abs(x);
        sum += source.Sample(smp, uv, int2(x, 0)) * weight;
    }
    return sum / 9;
}
