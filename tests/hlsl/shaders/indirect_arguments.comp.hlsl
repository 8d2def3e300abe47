// Atomics on byte-address buffers that are parameters.
RWByteAddressBuffer opaque, masked;
StructuredBuffer<uint> kinds;
void Count(RWByteAddressBuffer arguments, uint draw) {
    uint before;
    arguments.InterlockedAdd(draw * 16 + 4, 1u, before);
}
[numthreads(16, 1, 1)]
void main(uint id : SV_GroupIndex) {
    if (kinds[id] == 1) Count(opaque, id & 1);
    else Count(masked, id & 3);
}
