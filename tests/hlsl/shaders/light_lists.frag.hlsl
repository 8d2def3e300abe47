// Buffer parameters and a struct with a cookie texture, in a run-time loop.
struct Cookie { Texture2D map; float strength; };
StructuredBuffer<uint> indices;
StructuredBuffer<float4> lights;
Texture2D cookieAtlas;
SamplerState smp;
float4 Accumulate(StructuredBuffer<uint> list, StructuredBuffer<float4> all, Cookie c, float2 uv) {
    float4 sum = 0;
    for (uint i = 0; i < min(list[0], 8); i++) sum += all[list[i + 1] & 7] * c.map.SampleLevel(smp, uv * i, 0);
    return sum * c.strength;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Cookie c = { cookieAtlas, 0.8 };
    return Accumulate(indices, lights, c, uv);
}
