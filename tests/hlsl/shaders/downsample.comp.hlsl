// An unrolled loop writes to a local array of separate storage images.
Texture2D source;
RWTexture2D<float4> mip1, mip2, mip3;
[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    RWTexture2D<float4> mips[3];
    mips[0] = mip1;
    mips[1] = mip2;
    mips[2] = mip3;
    float4 value = source.Load(int3(id, 0, 0));
    [unroll] for (uint level = 0; level < 3; level++) {
        value *= 0.5;
        if ((id & ((2u << level) - 1)) == 0) mips[level][uint2(id >> (level + 1), 0)] = value;
    }
}
