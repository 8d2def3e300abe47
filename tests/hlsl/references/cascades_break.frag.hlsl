// What the shader of this name does, with no resource in a variable.
Texture2D<float> near, middle, far;
SamplerState smp;
float4 main(float3 at : TEXCOORD0) : SV_Target {
    float depth = 1;
    if (at.x < 0.2) depth = near.SampleLevel(smp, at.xy, 0);
    else if (at.x < 0.28) depth = middle.SampleLevel(smp, at.xy, 0);
    else if (at.x < 0.36) depth = far.SampleLevel(smp, at.xy, 0);
    return depth - at.z;
}
