// A blocker search and a filter share a struct that the first one updates.
struct Query { Texture2D<float> map; float2 at; float radius; };
Texture2D<float> shadowMap;
SamplerState smp;
void FindBlockers(inout Query q) {
    [unroll] for (int i = -1; i <= 1; i++) q.radius += 0.02 * q.map.SampleLevel(smp, q.at, 0, int2(i, 0));
}
float Filter(Query q) {
    float sum = 0;
    for (int i = 0; i < 6; i++) sum += q.map.SampleLevel(smp, q.at + q.radius * float2(cos(i), sin(i)), 0);
    return sum / 6;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Query q = { shadowMap, uv, 0 };
    FindBlockers(q);
    return Filter(q);
}
