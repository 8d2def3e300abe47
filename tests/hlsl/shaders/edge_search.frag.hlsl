// An unrolled search breaks on a run-time value, and its counter is used afterwards.
Texture2D luma;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float last = 0;
    int i;
    [unroll] for (i = 1; i < 6; i++) {
        last = luma.SampleLevel(smp, uv, 0, int2(i, 0)).r;
        if (last > 0.65) break;
    }
    return float4(last, i, 0, 1);
}
