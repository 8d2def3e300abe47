// A material is built from uniform indices into a descriptor array.
struct Material { Texture2D albedo; Texture2D normal; };
Texture2D textures[8];
SamplerState smp;
cbuffer Draw { uint material; };
Material GetMaterial(uint index) {
    Material m;
    m.albedo = textures[index];
    m.normal = textures[index + 4];
    return m;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Material m = GetMaterial(material & 3);
    return m.albedo.SampleLevel(smp, uv, 0) - 0.5 * m.normal.SampleLevel(smp, uv, 0);
}
