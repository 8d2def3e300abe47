// Members of an input struct are evaluated at a sample.
struct Input { float2 uv : TEXCOORD0; float4 colour : COLOR; };
Texture2D albedo;
SamplerState smp;
float4 main(Input input) : SV_Target {
    float2 uv = EvaluateAttributeAtSample(input.uv, 0);
    float4 colour = EvaluateAttributeAtSample(input.colour, 0);
    float4 texel = albedo.Sample(smp, uv);
    return texel * colour;
}
