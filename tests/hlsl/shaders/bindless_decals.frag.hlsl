// A buffer of decals gives the index of each one's texture.
struct Decal { float4 tint; uint map; };
struct Loaded { Texture2D map; float4 tint; };
StructuredBuffer<Decal> decals;
Texture2D maps[4];
SamplerState smp;
Loaded Fetch(Decal d) { Loaded l = { maps[d.map & 3], d.tint }; return l; }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 c = 0;
    [loop] for (uint i = 0; i < 5; i++) {
        Loaded l = Fetch(decals[i]);
        c = lerp(c, l.map.SampleLevel(smp, uv, 0), l.tint);
    }
    return c;
}
