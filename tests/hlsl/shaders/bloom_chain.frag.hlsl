// An unrolled loop over a local array of separate textures.
Texture2D mip0, mip1, mip2, mip3;
SamplerState smp;
cbuffer Bloom { float4 tints[4]; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D chain[4];
    chain[0] = mip0;
    chain[1] = mip1;
    chain[2] = mip2;
    chain[3] = mip3;
    float4 sum = 0;
    [unroll] for (int i = 3; i >= 0; i--) {
        sum = sum * 0.5 + chain[i].Sample(smp, uv) * tints[i];
    }
    return sum;
}
