// Filtering by explicit comparison, for two lights with their own maps.
struct Light { Texture2D<float> map; float bias; };
Texture2D<float> sunMap, spotMap;
SamplerState smp;
float Pcf(Light l, float3 at) {
    float lit = 0;
    [unroll] for (int y = 0; y < 2; y++)
        [unroll] for (int x = 0; x < 2; x++)
            lit += saturate(8 * (l.map.SampleLevel(smp, at.xy, 0, int2(x, y)) + l.bias - at.z));
    return lit / 4;
}
float4 main(float3 at : TEXCOORD0) : SV_Target {
    Light sun = { sunMap, 0.01 };
    Light spot = { spotMap, 0.03 };
    return float4(Pcf(sun, at), Pcf(spot, at), 0, 1);
}
