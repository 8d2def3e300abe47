// A switch on the counter of an unrolled loop gives the offset.
Texture2D source;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 sum = 0;
    [unroll] for (int i = 0; i < 4; i++) {
        int2 offset;
        switch (i) {
        case 0: offset = int2(1, 0); break;
        case 1: continue;
        case 2: offset = int2(0, 3); break;
        default: offset = int2(-2, -2); break;
        }
        sum += source.SampleLevel(smp, uv, 0, offset) * (i + 1);
    }
    return sum;
}
