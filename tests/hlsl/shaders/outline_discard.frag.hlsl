// An unrolled loop discards.
Texture2D mask;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 sum = 0;
    [unroll] for (int i = 0; i < 3; i++) {
        float4 m = mask.SampleLevel(smp, uv, 0, int2(i, 1 - i));
        if (m.a < 0.25) discard;
        sum += m;
    }
    return sum;
}
