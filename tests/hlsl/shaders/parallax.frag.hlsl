// A march with a run-time exit reads a height map from a struct.
struct Height { Texture2D map; float scale; };
Texture2D heights, albedo;
SamplerState smp;
float2 March(Height h, float2 uv, float2 view) {
    float depth = 0;
    [loop] for (int i = 0; i < 8; i++) {
        if (h.map.SampleLevel(smp, uv, 0).r < depth) break;
        uv += view * h.scale;
        depth += 0.125;
    }
    return uv;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Height h = { heights, 0.05 };
    return albedo.SampleLevel(smp, March(h, uv, uv.yx), 0);
}
