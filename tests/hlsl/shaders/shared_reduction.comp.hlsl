// An unrolled reduction with barriers, and an element of shared memory passed inout.
StructuredBuffer<uint> values;
RWStructuredBuffer<uint> total;
groupshared uint partial[16];
void Add(inout uint sum, uint more) { sum += more; }
void Publish(RWStructuredBuffer<uint> to) { to[0] = partial[0]; }
[numthreads(16, 1, 1)]
void main(uint id : SV_GroupIndex) {
    partial[id] = values[id];
    [unroll] for (uint stride = 8; stride > 0; stride >>= 1) {
        GroupMemoryBarrierWithGroupSync();
        if (id < stride) Add(partial[id], partial[id + stride]);
    }
    if (id == 0) Publish(total);
}
