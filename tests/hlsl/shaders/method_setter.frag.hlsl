// A method changes which texture its object holds.
Texture2D stone, wood;
SamplerState smp;
struct Brush {
    Texture2D map;
    void Use(Texture2D t) { map = t; }
    float4 Paint(float2 uv) { return map.Sample(smp, uv); }
};
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Brush b;
    b.Use(stone);
    float4 under = b.Paint(uv);
    b.Use(wood);
    return under - 0.5 * b.Paint(uv);
}
