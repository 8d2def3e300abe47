// What the shader of this name does, with no resource in a variable.
Texture2D layers[4];
SamplerState smp;
cbuffer Terrain { uint top; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return layers[3].Sample(smp, uv) + 2 * layers[3 - (top & 3)].Sample(smp, uv);
}
