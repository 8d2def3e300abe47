// Two descriptor arrays are passed to one function, two calls deep.
Texture2D summer[4], winter[4];
SamplerState smp;
cbuffer Draw { uint index; };
float4 Read(Texture2D set[4], uint i, float2 uv) { return set[i & 3].Sample(smp, uv); }
float4 Blend(Texture2D set[4], float2 uv) {
    return Read(set, index, uv) + 0.5 * Read(set, index + 1, uv);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return Blend(summer, uv) - 0.3 * Blend(winter, uv);
}
