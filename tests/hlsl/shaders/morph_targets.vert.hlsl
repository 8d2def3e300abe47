// Morph targets are loaded from a local array of textures.
Texture2D smile, frown, blink;
cbuffer Morph { float4 weights; };
float3 Delta(Texture2D target, uint vertex) { return target.Load(int3(vertex & 7, vertex >> 3 & 7, 0)).xyz; }
float4 main(float3 at : POSITION, uint vertex : SV_VertexID, out float3 moved : MOVED) : SV_Position {
    Texture2D targets[3];
    targets[0] = smile;
    targets[1] = frown;
    targets[2] = blink;
    moved = 0;
    [unroll] for (int i = 0; i < 3; i++) moved += Delta(targets[i], vertex) * weights[i];
    return float4(at.xy * 2 - 1 + 0.1 * moved.xy, 0.5, 1);
}
