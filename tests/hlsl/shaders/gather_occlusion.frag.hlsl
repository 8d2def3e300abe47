// Gathers with a constant and a run-time offset, through a struct.
struct Depths { Texture2D map; SamplerState smp; };
Texture2D depth;
SamplerState pointClamp;
cbuffer Settings { int2 reach; };
float4 Quad(Depths d, float2 uv, int2 offset) { return d.map.GatherRed(d.smp, uv, offset); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Depths d = { depth, pointClamp };
    return Quad(d, uv, int2(1, -1)) - 0.5 * Quad(d, uv, reach & 3);
}
