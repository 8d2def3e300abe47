// A depth pyramid in a struct is read with unrolled offsets.
struct Pyramid { Texture2D<float> depth; int level; };
Texture2D<float> hierarchy;
StructuredBuffer<float4> boxes;
RWStructuredBuffer<uint> visibility;
bool IsVisible(Pyramid p, float4 box) {
    [unroll] for (int i = 0; i < 4; i++) {
        if (p.depth.Load(int3(saturate(box.xy) * 6, p.level), int2(i & 1, i >> 1)) > box.z) return true;
    }
    return false;
}
[numthreads(16, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Pyramid p = { hierarchy, 0 };
    visibility[id] = IsVisible(p, boxes[id]) ? 7 : 9;
}
