// What the shader of this name does, with no resource in a variable.
Texture2D textures[4];
SamplerState smp;
cbuffer Draw { uint index; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return textures[index > 1 ? index & 3 : 0].Sample(smp, uv);
}
