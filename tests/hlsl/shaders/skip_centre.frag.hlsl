// An unrolled kernel continues past its centre.
Texture2D source;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 lowest = 1;
    [unroll] for (int y = -1; y <= 1; y++) {
        [unroll] for (int x = -1; x <= 1; x++) {
            if (x == 0 && y == 0) continue;
            lowest = min(lowest, source.SampleLevel(smp, uv, 0, int2(x, y)));
        }
    }
    return source.Sample(smp, uv) - lowest;
}
