// A row of a two-dimensional descriptor array is an argument.
Texture2D materials[3][2];
SamplerState smp;
cbuffer Draw { uint material; };
float4 Shade(Texture2D maps[2], float2 uv) {
    return maps[0].Sample(smp, uv) - 0.5 * maps[1].Sample(smp, uv);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return Shade(materials[material % 3], uv);
}
