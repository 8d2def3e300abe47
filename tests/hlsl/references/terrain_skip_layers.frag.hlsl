// What the shader of this name does, with no resource in a variable.
Texture2D control, grass, rock, snow;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 weights = control.Sample(smp, uv), sum = 0;
    if (weights.x >= 0.5) sum += grass.SampleLevel(smp, uv, 0) * weights.x;
    if (weights.y >= 0.5) sum += rock.SampleLevel(smp, uv, 0) * weights.y;
    if (weights.z >= 0.5) sum += snow.SampleLevel(smp, uv, 0) * weights.z;
    return sum;
}
