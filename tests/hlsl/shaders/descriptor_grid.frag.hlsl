// A two-dimensional descriptor array with constant and uniform indices.
Texture2D tiles[2][3];
SamplerState smp;
cbuffer Draw { uint row, column; };
float4 Tile(uint y, uint x, float2 uv) {
    Texture2D tile = tiles[y][x];
    return tile.Sample(smp, uv);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return Tile(1, 2, uv) - 0.5 * Tile(row & 1, column % 3, uv);
}
