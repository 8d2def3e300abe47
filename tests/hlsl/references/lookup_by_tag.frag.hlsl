// What the shader of this name does, with no resource in a variable.
Texture2D missing, albedo, normal;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    // The other two are read so that all get the same bindings.
    if (uv.x < 0) return missing.SampleLevel(smp, uv, 0) + albedo.SampleLevel(smp, uv, 0);
    return normal.SampleLevel(smp, uv, 0);
}
