// The bound of an unrolled loop is an argument.
Texture2D source;
SamplerState smp;
float4 Average(Texture2D t, float2 uv, int radius) {
    float4 sum = 0;
    [unroll] for (int i = -radius; i <= radius; i++) sum += t.Sample(smp, uv, int2(0, i));
    return sum / (2 * radius + 1);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return Average(source, uv, 1) - Average(source, uv, 3);
}
