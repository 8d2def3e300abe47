// Texture arrays in a struct, with a run-time slice.
struct Lightmaps { Texture2DArray colour; Texture2DArray direction; SamplerState smp; };
Texture2DArray colours, directions;
SamplerState smp;
cbuffer PerDraw { float slice; };
float4 Baked(Lightmaps m, float2 uv) {
    float4 d = m.direction.Sample(m.smp, float3(uv, slice));
    return m.colour.Sample(m.smp, float3(uv, slice)) / max(d.w, 0.1);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Lightmaps m = { colours, directions, smp };
    return Baked(m, uv);
}
