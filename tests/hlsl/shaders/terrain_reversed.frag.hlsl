// A loop copies a descriptor array to a local in reverse, and a uniform index reads it.
Texture2D layers[4];
SamplerState smp;
cbuffer Terrain { uint top; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D reversed[4];
    [unroll] for (int i = 0; i < 4; i++) reversed[i] = layers[3 - i];
    float4 base = reversed[0].Sample(smp, uv);
    return base + 2 * reversed[top & 3].Sample(smp, uv);
}
