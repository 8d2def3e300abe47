// A write through a copy of an image must be seen through the original.
RWTexture2D<float> field;
RWStructuredBuffer<float> changes;
struct View { RWTexture2D<float> image; uint row; };
void Double(View v, uint x) { v.image[uint2(x, v.row)] = 2 * v.image[uint2(x, v.row)]; }
[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    View v = { field, 3 };
    float before = field[uint2(id, 3)];
    Double(v, id);
    changes[id] = field[uint2(id, 3)] - before;
}
