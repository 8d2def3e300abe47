// One invocation scans a whole groupshared array that is passed inout.
Texture2D<uint> counts;
RWTexture2D<uint> offsets;
groupshared uint scratch[8];
void Scan(inout uint values[8]) {
    for (int i = 1; i < 8; i++) values[i] += values[i - 1];
}
[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    RWTexture2D<uint> target = offsets;
    scratch[id] = counts.Load(int3(id, 0, 0));
    GroupMemoryBarrierWithGroupSync();
    if (id == 0) Scan(scratch);
    GroupMemoryBarrierWithGroupSync();
    target[uint2(id, 0)] = scratch[id];
}
