// What the shader of this name does, with no resource in a variable.
Texture2D frames[4];
SamplerState smp;
cbuffer Flipbook { uint count; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 motion = 0;
    for (uint i = 1; i <= min(count, 3); i++) {
        motion += abs(frames[i].SampleLevel(smp, uv, 0) - frames[i - 1].SampleLevel(smp, uv, 0));
    }
    return motion;
}
