// Methods call methods of members, three structs deep.
Texture2D baseMap, coatMap;
SamplerState smp;
struct Map { Texture2D t; float4 Read(float2 uv) { return t.Sample(smp, uv); } };
struct Lobe { Map map; float weight; float4 Shade(float2 uv) { return map.Read(uv) * weight; } };
struct Material { Lobe base; Lobe coat; float4 Mix(float2 uv) { return base.Shade(uv) + coat.Shade(uv.yx); } };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Material m;
    m.base.map.t = baseMap;
    m.base.weight = 0.8;
    m.coat = m.base;
    m.coat.map.t = coatMap;
    return m.Mix(uv);
}
