// What the shader of this name does, with no resource in a variable.
Texture2D<float> map0, map1;
SamplerState smp;
cbuffer Shadows { float4 bounds[2]; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    if (uv.x < 0.2) return map0.SampleLevel(smp, uv * bounds[0].xy, 0);
    if (uv.x < 0.3) return map1.SampleLevel(smp, uv * bounds[1].xy, 0);
    return 1;
}
