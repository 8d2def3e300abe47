// The first cascade that covers the pixel is sampled, and the unrolled loop breaks.
Texture2D<float> near, middle, far;
SamplerState smp;
float4 main(float3 at : TEXCOORD0) : SV_Target {
    Texture2D<float> maps[3];
    maps[0] = near;
    maps[1] = middle;
    maps[2] = far;
    float depth = 1;
    [unroll] for (int i = 0; i < 3; i++) {
        if (at.x < 0.2 + 0.08 * i) {
            depth = maps[i].SampleLevel(smp, at.xy, 0);
            break;
        }
    }
    return depth - at.z;
}
