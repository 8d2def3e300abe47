// What the shader of this name does, with no resource in a variable.
Texture2D materials[6];
SamplerState smp;
cbuffer Draw { uint material; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    uint row = material % 3 * 2;
    return materials[row].Sample(smp, uv) - 0.5 * materials[row + 1].Sample(smp, uv);
}
