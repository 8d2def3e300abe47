// A volume's size is queried through a struct.
struct Lut { Texture3D table; SamplerState smp; };
Texture3D grading;
Texture2D scene;
SamplerState smp;
float4 Apply(Lut l, float3 c) {
    uint w, h, d;
    l.table.GetDimensions(w, h, d);
    return l.table.SampleLevel(l.smp, (c * (w - 1) + 0.5) / d, 0);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Lut l = { grading, smp };
    return Apply(l, scene.Sample(smp, uv).rgb);
}
