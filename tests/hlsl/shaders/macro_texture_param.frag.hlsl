// Macros that pass a texture and its sampler as two parameters.
#define TEXTURE2D_PARAM(t, s) Texture2D t, SamplerState s
#define TEXTURE2D_ARGS(t, s) t, s
Texture2D _BaseMap, _EmissionMap;
SamplerState sampler_BaseMap;
float4 SampleMap(float2 uv, TEXTURE2D_PARAM(map, smp)) {
    Texture2D source = map;
    return source.Sample(smp, uv);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 base = SampleMap(uv, TEXTURE2D_ARGS(_BaseMap, sampler_BaseMap));
    return base + 2 * SampleMap(uv.yx, TEXTURE2D_ARGS(_EmissionMap, sampler_BaseMap));
}
