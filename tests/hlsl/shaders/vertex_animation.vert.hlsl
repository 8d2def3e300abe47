// Methods of a struct read baked animation from its textures.
Texture2D bakedPositions, bakedNormals;
struct Clip {
    Texture2D frames;
    float scale;
    float3 At(uint vertex, uint frame) { return frames.Load(int3(vertex & 7, frame & 7, 0)).xyz * scale; }
};
cbuffer Time { uint frame; };
float4 main(uint vertex : SV_VertexID, out float3 normal : NORMAL) : SV_Position {
    Clip positions = { bakedPositions, 2 };
    Clip normals = { bakedNormals, 1 };
    normal = normals.At(vertex, frame);
    return float4(positions.At(vertex, frame).xy - 1, 0.5, 1);
}
