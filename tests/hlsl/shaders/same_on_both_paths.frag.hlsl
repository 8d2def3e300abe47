// Both returns of a run-time branch give the same texture, with different data.
struct Region { Texture2D atlas; float2 origin; };
Texture2D glyphs;
SamplerState smp;
Region Locate(float x) {
    Region r;
    r.atlas = glyphs;
    if (x < 0.25) { r.origin = 0; return r; }
    r.origin = 0.5;
    return r;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Region r = Locate(uv.x);
    return r.atlas.SampleLevel(smp, r.origin + uv / 2, 0);
}
