// An atomic exchange on an element of an image array that a function returns.
RWTexture2D<uint> heads[4];
RWStructuredBuffer<uint> links;
cbuffer Frame { uint frame; };
RWTexture2D<uint> Current() { return heads[frame & 3]; }
[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    RWTexture2D<uint> list = Current();
    uint previous;
    InterlockedExchange(list[uint2(id, 2)], id + 10, previous);
    links[id] = previous;
}
