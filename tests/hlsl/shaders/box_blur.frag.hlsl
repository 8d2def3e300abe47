// Nested unrolled loops give texel offsets.
Texture2D source;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 sum = 0;
    [unroll] for (int y = -1; y <= 1; y++) {
        [unroll] for (int x = -1; x <= 1; x++) {
            sum += source.Sample(smp, uv, int2(x, y)) * (3 + x + 2 * y);
        }
    }
    return sum / 27;
}
