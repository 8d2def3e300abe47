// Clipping two calls deep, in functions that take a struct with a texture.
struct Cutout { Texture2D map; float cutoff; };
Texture2D leaves, bark;
SamplerState smp;
float Alpha(Cutout c, float2 uv) {
    float a = c.map.SampleLevel(smp, uv, 0).a;
    clip(a - c.cutoff);
    return a;
}
float4 Shade(Cutout c, float2 uv) { return Alpha(c, uv) * c.map.SampleLevel(smp, uv.yx, 0); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Cutout a = { leaves, 0.3 };
    Cutout b = { bark, 0.2 };
    return Shade(a, uv) + 2 * Shade(b, uv);
}
