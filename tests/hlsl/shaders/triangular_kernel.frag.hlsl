// The bound of the inner unrolled loop is the outer one's counter.
Texture2D source;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 sum = 0;
    [unroll] for (int y = 0; y < 3; y++) {
        [unroll] for (int x = -y; x <= y; x++) {
            sum += source.Sample(smp, uv, int2(x, y)) / (1 + y);
        }
    }
    return sum;
}
