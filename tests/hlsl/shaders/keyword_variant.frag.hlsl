// A static constant keyword chooses the texture.
static const bool USE_DETAIL = true;
Texture2D base, detail;
SamplerState smp;
Texture2D Choose(bool useDetail) {
    if (useDetail) return detail;
    return base;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D chosen = Choose(USE_DETAIL), other = Choose(!USE_DETAIL);
    return chosen.Sample(smp, uv) - 0.5 * other.Sample(smp, uv);
}
