// A function fills an out array of textures.
Texture2D low, high;
SamplerState smp;
void GetLayers(out Texture2D layers[2]) {
    layers[0] = high;
    layers[1] = low;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D layers[2];
    GetLayers(layers);
    return layers[0].Sample(smp, uv) - 0.5 * layers[1].Sample(smp, uv);
}
