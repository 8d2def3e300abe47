// An unrolled loop inside one that must stay.
Texture2D source;
SamplerState smp;
cbuffer Settings { int passes; float2 stride; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 sum = 0;
    [loop] for (int p = 0; p < min(passes, 4); p++) {
        [unroll] for (int i = 0; i < 3; i++) sum += source.SampleLevel(smp, uv + p * stride, 0, int2(i, 1));
    }
    return sum;
}
