// An atomic on a storage image held in a local.
Texture2D scene;
RWTexture2D<uint> bins;
[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RWTexture2D<uint> target = bins;
    float luma = scene.Load(int3(id.xy, 0)).g;
    uint2 bin = uint2(saturate(luma) * 7, 0);
    InterlockedAdd(target[bin], 1);
}
