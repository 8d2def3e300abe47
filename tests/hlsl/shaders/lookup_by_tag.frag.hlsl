// A loop searches a local table for a constant tag, and the texture is used after the break.
Texture2D missing, albedo, normal;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    int tags[2] = { 10, 20 };
    Texture2D maps[2];
    maps[0] = albedo;
    maps[1] = normal;
    Texture2D found = missing;
    [unroll] for (int i = 0; i < 2; i++) {
        if (tags[i] == 20) { found = maps[i]; break; }
    }
    return found.Sample(smp, uv);
}
