// A uniform indexes a local array of separate textures.
// names: grass rock sand
// line: 12
Texture2D grass, rock, sand;
SamplerState smp;
cbuffer Terrain { uint layer; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D layers[3];
    layers[0] = grass;
    layers[1] = rock;
    layers[2] = sand;
    return layers[layer % 3].Sample(smp, uv);
}
