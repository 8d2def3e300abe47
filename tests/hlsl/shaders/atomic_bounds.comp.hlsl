// One function does atomics on two storage images.
RWTexture2D<uint> nearest, farthest;
StructuredBuffer<uint> depths;
void Raise(RWTexture2D<uint> image, uint2 at, uint value) {
    InterlockedMax(image[at], value);
}
[numthreads(16, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Raise(nearest, uint2(id & 3, 0), 100 - depths[id]);
    Raise(farthest, uint2(id & 3, 1), 10 + depths[id]);
}
