// A switch on a constant argument returns a texture.
Texture2D colour, depth, velocity;
SamplerState smp;
Texture2D SceneTexture(int which) {
    switch (which) {
    case 0: return colour;
    case 1: case 2: return depth;
    default: return velocity;
    }
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D scene = SceneTexture(0), z = SceneTexture(2), motion = SceneTexture(9);
    float2 moved = uv - 0.1 * motion.Sample(smp, uv).xy;
    return scene.Sample(smp, moved) * z.Sample(smp, uv).r;
}
