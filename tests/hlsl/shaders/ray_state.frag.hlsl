// A struct with a volume is updated in each round of a run-time loop.
struct Ray { Texture3D medium; float3 at; float4 light; };
Texture3D clouds;
SamplerState smp;
cbuffer March { uint steps; };
Ray Advance(Ray r) {
    r.light += r.medium.SampleLevel(smp, r.at, 0) * (1 - r.light.a) * 0.3;
    r.at.z += 0.2;
    return r;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Ray r = { clouds, float3(uv, 0), float4(0, 0, 0, 0) };
    for (uint i = 0; i < min(steps, 8); i++) r = Advance(r);
    return r.light;
}
