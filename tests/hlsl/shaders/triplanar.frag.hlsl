// Three projections, each with its own texture in one struct.
struct Planes { Texture2D x; Texture2D y; Texture2D z; };
Texture2D side, top, front;
SamplerState smp;
float4 Triplanar(Planes p, float3 at, float3 n) {
    float3 w = abs(n) / dot(abs(n), 1);
    return p.x.Sample(smp, at.zy) * w.x + p.y.Sample(smp, at.xz) * w.y + p.z.Sample(smp, at.xy) * w.z;
}
float4 main(float3 at : POSITION0, float3 n : NORMAL) : SV_Target {
    Planes p = { side, top, front };
    return Triplanar(p, at, n);
}
