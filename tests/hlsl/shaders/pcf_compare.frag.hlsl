// Hardware depth comparison with unrolled offsets, through a struct.
struct Shadow { Texture2D<float> map; SamplerComparisonState cmp; };
Texture2D<float> shadowMap;
SamplerComparisonState lessEqual;
float Pcf(Shadow s, float3 at) {
    float lit = 0;
    [unroll] for (int i = 0; i < 4; i++) lit += s.map.SampleCmpLevelZero(s.cmp, at.xy, at.z, int2(i & 1, i >> 1));
    return lit / 4;
}
float4 main(float3 at : TEXCOORD0) : SV_Target {
    Shadow s = { shadowMap, lessEqual };
    return Pcf(s, at);
}
