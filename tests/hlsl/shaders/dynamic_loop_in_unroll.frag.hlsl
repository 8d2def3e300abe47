// A loop that must stay, inside an unrolled one.
Texture2D source;
SamplerState smp;
cbuffer Settings { int steps; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 sum = 0;
    [unroll] for (int side = -1; side <= 1; side += 2) {
        [loop] for (int i = 0; i < min(steps, 4); i++) sum += source.SampleLevel(smp, uv * i, 0, int2(side, 0));
        sum *= 0.75;
    }
    return sum;
}
