// Normals from unrolled texel offsets in a vertex shader, through a static texture.
Texture2D displacement;
SamplerState smp;
static Texture2D Waves = displacement;
float Height(float2 at, int2 offset) { return Waves.SampleLevel(smp, at, 0, offset).y; }
float4 main(float2 at : POSITION, out float2 slope : SLOPE) : SV_Position {
    slope = 0;
    [unroll] for (int s = -1; s <= 1; s += 2) slope += s * float2(Height(at, int2(s, 0)), Height(at, int2(0, s)));
    return float4(at * 2 - 1, 0.9 * Height(at, int2(0, 0)), 1);
}
