// A three-dimensional array of storage images.
RWTexture2D<float4> probes[2][2][2];
void Mark(uint3 cell, uint x) {
    RWTexture2D<float4> probe = probes[cell.z][cell.y][cell.x];
    probe[uint2(x, 0)] = float4(cell, x);
}
[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Mark(uint3(1, 0, 0), id);
    Mark(uint3(0, 1, 1), id);
}
