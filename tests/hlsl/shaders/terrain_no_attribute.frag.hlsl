// A loop over separate textures that has no attribute to ask for unrolling.
Texture2D mud, moss, gravel;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D layers[3];
    layers[0] = mud;
    layers[1] = moss;
    layers[2] = gravel;
    float4 top = 0;
    for (int i = 0; i < 3; i++) {
        float4 layer = layers[i].Sample(smp, uv);
        top = lerp(top, layer, layer.a);
    }
    return top;
}
