// A callee appends to two buffers, from a buffer that is a parameter.
StructuredBuffer<float4> spheres;
AppendStructuredBuffer<uint> visible, hidden;
void Cull(StructuredBuffer<float4> bounds, uint i) {
    if (bounds[i].x < bounds[i].w) visible.Append(i);
    else hidden.Append(i);
}
[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    for (uint i = 0; i < 12; i++) Cull(spheres, i);
}
