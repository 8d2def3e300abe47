// A switch that falls through builds a set of textures for a constant quality level.
struct Maps { Texture2D base; Texture2D detail; };
Texture2D plain, rich, grain;
SamplerState smp;
Maps ForQuality(int level) {
    Maps m = { plain, plain };
    switch (level) {
    case 2: m.detail = grain;
    case 1: m.base = rich; break;
    }
    return m;
}
float4 Shade(Maps m, float2 uv) { return m.base.Sample(smp, uv) + 0.3 * m.detail.Sample(smp, uv * 4); }
float4 main(float2 uv : TEXCOORD0) : SV_Target { return Shade(ForQuality(2), uv) - 0.5 * Shade(ForQuality(1), uv) + 0.2 * Shade(ForQuality(0), uv); }
