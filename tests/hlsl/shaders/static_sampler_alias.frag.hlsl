// Static aliases of shared samplers and textures.
SamplerState SharedWrap, SharedClamp;
Texture2D SceneDepth, CustomDepth;
static SamplerState DepthSampler = SharedClamp;
static SamplerState CustomSampler = SharedWrap;
static Texture2D Depth = SceneDepth;
float Linear(float z) { return 1 / (z + 0.5); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float scene = Linear(Depth.Sample(DepthSampler, uv).r);
    return float4(scene, Linear(CustomDepth.Sample(CustomSampler, uv).r), 0, 1);
}
