// An input chooses which sampler a function returns.
// names: nearest trilinear
// line: 12
Texture2D albedo;
SamplerState nearest, trilinear;
SamplerState Filter(float distance) {
    if (distance < 0.5) return nearest;
    return trilinear;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    SamplerState s = Filter(uv.x);
    return albedo.SampleLevel(s, uv, 0);
}
