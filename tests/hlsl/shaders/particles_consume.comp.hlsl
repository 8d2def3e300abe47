// A consume buffer gives the slot of a particle, whose emitter holds a texture.
ConsumeStructuredBuffer<uint> freeList;
RWStructuredBuffer<float4> particles;
Texture2D shape;
struct Emitter { Texture2D shape; float speed; };
void Spawn(Emitter e) {
    uint slot = freeList.Consume() & 7;
    particles[slot] = e.shape.Load(int3(slot, 0, 0)) * e.speed;
}
[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Emitter e = { shape, 3 };
    Spawn(e);
}
