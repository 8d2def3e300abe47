// An unrolled filter continues on a run-time value.
Texture2D colour, depth;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float centre = depth.SampleLevel(smp, uv, 0).r;
    float4 sum = 0;
    [unroll] for (int i = -2; i <= 2; i++) {
        float z = depth.SampleLevel(smp, uv, 0, int2(i, i)).r;
        if (abs(z - centre) > 0.2) continue;
        sum += float4(colour.SampleLevel(smp, uv, 0, int2(i, i)).rgb, 1);
    }
    return sum / sum.w;
}
