// Terrain layers in a local array of structs.
struct Layer { Texture2D albedo; float tiling; };
Texture2D control, grass, rock, sand;
SamplerState smp;
Layer MakeLayer(Texture2D t, float tiling) { Layer l = { t, tiling }; return l; }
float4 Read(Layer l, float2 uv) { return l.albedo.Sample(smp, uv * l.tiling); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Layer layers[3];
    layers[0] = MakeLayer(grass, 2);
    layers[1] = MakeLayer(rock, 3);
    layers[2] = MakeLayer(sand, 5);
    float4 weights = control.Sample(smp, uv);
    float4 sum = 0;
    [unroll] for (int i = 0; i < 3; i++) sum += Read(layers[i], uv) * weights[i];
    return sum;
}
