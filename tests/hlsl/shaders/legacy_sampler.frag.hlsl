// Old-style sampling functions, emulated by overloads on structs.
struct Legacy2D { Texture2D t; SamplerState s; };
struct LegacyCube { TextureCube t; SamplerState s; };
Texture2D diffuse;
TextureCube sky;
SamplerState smp;
float4 Fetch(Legacy2D x, float2 at) { return x.t.Sample(x.s, at); }
float4 Fetch(LegacyCube x, float3 at) { return x.t.Sample(x.s, at); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Legacy2D a = { diffuse, smp };
    LegacyCube b = { sky, smp };
    return Fetch(a, uv) * Fetch(b, float3(uv, 1));
}
