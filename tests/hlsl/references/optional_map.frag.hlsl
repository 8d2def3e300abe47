// What the shader of this name does, with no resource in a variable.
Texture2D emissive;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    if (uv.x < 0.25) return 0.5;
    return emissive.SampleLevel(smp, uv, 0);
}
