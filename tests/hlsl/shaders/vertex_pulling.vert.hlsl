// Byte-address buffers are parameters, two calls deep.
ByteAddressBuffer positions, colours;
uint3 Words(ByteAddressBuffer from, uint index) { return from.Load3(index * 12); }
float3 Attribute(ByteAddressBuffer from, uint index) {
    return float3(Words(from, index) & 3) / 3;
}
float4 main(uint vertex : SV_VertexID, out float3 colour : COLOR) : SV_Position {
    colour = Attribute(colours, vertex);
    return float4(Attribute(positions, vertex).xy * 2 - 1, 0.5, 1);
}
