// A groupshared array is an argument, beside a struct with a texture.
struct Source { Texture2D map; int row; };
Texture2D scene;
RWStructuredBuffer<float> sums;
groupshared float tile[8];
float Window(float values[8], uint centre) { return values[(centre + 7) & 7] + 2 * values[centre] + values[(centre + 1) & 7]; }
float Fetch(Source s, uint x) { return s.map.Load(int3(x, s.row, 0)).r; }
[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Source s = { scene, 2 };
    tile[id] = Fetch(s, id);
    GroupMemoryBarrierWithGroupSync();
    sums[id] = Window(tile, id);
}
