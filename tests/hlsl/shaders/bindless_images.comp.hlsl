// An element of an array of storage images is held in a local and passed on.
RWTexture2D<float4> targets[4];
Texture2D source;
cbuffer Dispatch { uint slot; };
void Put(RWTexture2D<float4> target, uint2 at, float4 value) {
    target[at] = value;
}
[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    RWTexture2D<float4> target = targets[slot & 3];
    Put(target, uint2(id, 1), source.Load(int3(id, 0, 0)));
}
