// A struct is copied out of a buffer parameter, and joined with a texture.
struct Instance { float4 offset; float4 colours[2]; };
struct Context { Instance instance; Texture2D wind; };
StructuredBuffer<Instance> instances;
Texture2D wind;
SamplerState smp;
Context Begin(StructuredBuffer<Instance> from, uint i) { Context c; c.instance = from[i]; c.wind = wind; return c; }
float4 main(float3 at : POSITION, uint which : INSTANCE, out float4 colour : COLOR) : SV_Position {
    Context c = Begin(instances, which & 3);
    colour = c.instance.colours[which & 1] * c.wind.SampleLevel(smp, at.xy, 0);
    return float4(at.xy * 2 - 1 + 0.1 * c.instance.offset.xy, 0.5, 1);
}
