// A helper takes its texel offset as two scalars.
Texture2D source;
SamplerState smp;
float Luma(float2 uv, int x, int y) { return dot(source.Sample(smp, uv, int2(x, y)).rgb, float3(0.3, 0.6, 0.1)); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float corners = Luma(uv, 1, 1) - Luma(uv, -1, -1);
    float others = Luma(uv, 1, -1) - Luma(uv, -1, 1);
    float gx = corners + others + 2 * (Luma(uv, 1, 0) - Luma(uv, -1, 0));
    float gy = corners - others + 2 * (Luma(uv, 0, 1) - Luma(uv, 0, -1));
    return float4(gx, gy, 0, 1);
}
