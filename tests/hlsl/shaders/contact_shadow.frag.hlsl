// An unrolled loop returns from its function.
Texture2D depth;
SamplerState smp;
float Trace(float2 uv, float z) {
    [unroll] for (int i = 1; i <= 4; i++) {
        if (depth.SampleLevel(smp, uv, 0, int2(-i, i)).r > z) return i * 0.2;
    }
    return 1;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target { return float4(Trace(uv, 0.6), Trace(uv.yx, 0.7), 0, 1); }
