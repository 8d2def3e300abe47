// A surface struct, filled through an out parameter from wrapped textures.
struct Wrapped { Texture2D tex; SamplerState smp; float4 scaleTranslate; };
struct Surface { float3 albedo; float metallic; };
Texture2D _Albedo, _Mask;
SamplerState _Linear;
cbuffer PerMaterial { float4 _Albedo_ST, _Mask_ST; };
Wrapped Wrap(Texture2D t, float4 st) { Wrapped w; w.tex = t; w.smp = _Linear; w.scaleTranslate = st; return w; }
float4 Tex2D(Wrapped w, float2 uv) { return w.tex.Sample(w.smp, uv * w.scaleTranslate.xy + w.scaleTranslate.zw); }
void InitSurface(float2 uv, out Surface s) {
    s.albedo = Tex2D(Wrap(_Albedo, _Albedo_ST), uv).rgb;
    s.metallic = Tex2D(Wrap(_Mask, _Mask_ST), uv).r;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Surface s;
    InitSurface(uv, s);
    return float4(s.albedo * (1 - s.metallic), 1);
}
