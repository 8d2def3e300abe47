// A separable blur whose direction is an argument and whose weights are a static table.
Texture2D source;
SamplerState smp;
static const float weights[3] = { 0.4, 0.24, 0.06 };
float4 Blur(float2 uv, int2 direction) {
    float4 sum = source.Sample(smp, uv) * weights[0];
    [unroll] for (int i = 1; i < 3; i++) {
        sum += source.Sample(smp, uv, direction * i) * weights[i];
        sum += source.Sample(smp, uv, -direction * i) * weights[i];
    }
    return sum;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target { return Blur(uv, int2(1, 0)) - 0.5 * Blur(uv, int2(0, 1)); }
