// One element of a copied descriptor array is replaced.
Texture2D layers[3];
Texture2D road;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D used[3] = layers;
    used[1] = road;
    float4 sum = 0;
    [unroll] for (int i = 0; i < 3; i++) sum += used[i].Sample(smp, uv) * (i + 1);
    return sum;
}
