// Read-only and writable structured buffers are parameters.
struct Vertex { float4 position; float4 normal; };
StructuredBuffer<Vertex> rest;
RWStructuredBuffer<Vertex> posed, shadowPosed;
cbuffer Pose { float4x4 bone; };
void Transform(StructuredBuffer<Vertex> from, RWStructuredBuffer<Vertex> to, uint i, float inflate) {
    Vertex v = from[i];
    v.position = mul(bone, v.position) + v.normal * inflate;
    to[i] = v;
}
[numthreads(16, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Transform(rest, posed, id, 0);
    Transform(rest, shadowPosed, id, 0.5);
}
