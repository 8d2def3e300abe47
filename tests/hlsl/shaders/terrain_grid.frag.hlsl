// A two-dimensional local array of separate textures.
Texture2D grassAlbedo, grassNormal, rockAlbedo, rockNormal;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D maps[2][2];
    maps[0][0] = grassAlbedo;
    maps[0][1] = grassNormal;
    maps[1][0] = rockAlbedo;
    maps[1][1] = rockNormal;
    float4 sum = 0;
    [unroll] for (int layer = 0; layer < 2; layer++) {
        [unroll] for (int kind = 0; kind < 2; kind++) {
            Texture2D map = maps[layer][kind];
            sum = sum * 0.6 + map.Sample(smp, uv);
        }
    }
    return sum;
}
