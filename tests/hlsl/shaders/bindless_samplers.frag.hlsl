// Both the texture and the sampler come from arrays.
struct Pair { Texture2D t; SamplerState s; };
Texture2D textures[4];
SamplerState samplers[2];
cbuffer Draw { uint packed; };
Pair Unpack(uint bits) {
    Pair p = { textures[bits & 3], samplers[(bits >> 1) & 1] };
    return p;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Pair p = Unpack(packed);
    return p.t.Sample(p.s, uv);
}
