// A static struct that groups global resources, with an initialiser.
Texture2D View_Noise, View_Lut;
SamplerState View_Sampler;
struct FView { Texture2D Noise; Texture2D Lut; SamplerState Sampler; };
static const FView View = { View_Noise, View_Lut, View_Sampler };
float2 Jitter(float2 uv) { return View.Noise.Sample(View.Sampler, uv).xy; }
float4 Grade(float2 uv) { return View.Lut.Sample(View.Sampler, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return Grade(Jitter(uv));
}
