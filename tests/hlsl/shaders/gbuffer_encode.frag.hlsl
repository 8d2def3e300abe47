// Several render targets, from a material with an array of textures as a member.
struct Material { Texture2D maps[3]; };
struct Targets { float4 a : SV_Target0; float4 b : SV_Target1; float4 c : SV_Target2; };
Texture2D albedo, normal, roughness;
SamplerState smp;
float4 Channel(Material m, int which, float2 uv) { Texture2D t = m.maps[which]; return t.Sample(smp, uv); }
Targets main(float2 uv : TEXCOORD0) {
    Material m;
    m.maps[0] = albedo;
    m.maps[1] = normal;
    m.maps[2] = roughness;
    Targets o = { Channel(m, 0, uv), Channel(m, 1, uv), Channel(m, 2, uv) };
    return o;
}
