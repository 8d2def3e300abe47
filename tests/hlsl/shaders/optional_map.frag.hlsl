// A texture is assigned and used only under the same run-time condition.
Texture2D emissive;
SamplerState smp;
bool TryGetEmissive(float2 uv, out Texture2D map) {
    if (uv.x < 0.25) return false;
    map = emissive;
    return true;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D map;
    if (TryGetEmissive(uv, map)) return map.SampleLevel(smp, uv, 0);
    return 0.5;
}
