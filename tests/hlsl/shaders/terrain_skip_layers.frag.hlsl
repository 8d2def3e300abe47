// Layers of little weight are skipped at run time.
Texture2D control, grass, rock, snow;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D layers[3];
    layers[0] = grass;
    layers[1] = rock;
    layers[2] = snow;
    float4 weights = control.Sample(smp, uv), sum = 0;
    [unroll] for (int i = 0; i < 3; i++) {
        [branch] if (weights[i] < 0.5) continue;
        sum += layers[i].SampleLevel(smp, uv, 0) * weights[i];
    }
    return sum;
}
