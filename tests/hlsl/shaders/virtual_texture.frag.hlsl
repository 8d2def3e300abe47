// A page table and a physical texture, with explicit gradients.
struct FVirtual { Texture2D<uint4> Pages; Texture2D Physical; };
struct FLookup { float2 At; float2 Dx; float2 Dy; Texture2D Physical; };
Texture2D<uint4> PageTable;
Texture2D Atlas;
SamplerState smp;
FLookup Translate(FVirtual v, float2 uv) {
    uint4 page = v.Pages.Load(int3(saturate(uv) * 7, 0));
    FLookup l = { (page.xy + uv) / 4, ddx(uv), ddy(uv), v.Physical };
    return l;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    FVirtual v = { PageTable, Atlas };
    FLookup l = Translate(v, uv);
    return l.Physical.SampleGrad(smp, l.At, l.Dx, l.Dy);
}
