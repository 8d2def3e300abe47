// Two probes are blended, and the second is sampled only under a run-time branch.
struct Probe { TextureCube cube; float4 decode; };
TextureCube probe0, probe1;
SamplerState smp;
cbuffer Probes { float4 decode0, decode1; };
float3 Glossy(Probe p, float3 dir) { return p.cube.SampleLevel(smp, dir, 0).rgb * p.decode.x; }
float4 main(float3 dir : NORMAL) : SV_Target {
    Probe a = { probe0, decode0 };
    Probe b = { probe1, decode1 };
    float3 c = Glossy(a, dir);
    [branch] if (dir.x < 0.25) c = lerp(c, Glossy(b, dir), decode0.w);
    return float4(c, 1);
}
