// Atomics on volumes that are members of a struct.
struct Grid { RWTexture3D<uint> occupied; RWTexture3D<uint> counts; };
RWTexture3D<uint> occupancy, population;
StructuredBuffer<float4> points;
void Splat(Grid g, uint3 cell, uint bit) {
    InterlockedOr(g.occupied[cell], 1u << bit);
    InterlockedAdd(g.counts[cell], 2);
}
[numthreads(16, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Grid g = { occupancy, population };
    Splat(g, uint3(saturate(points[id].xyz) * 3), id);
}
