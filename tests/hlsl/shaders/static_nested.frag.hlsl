// A static struct of structs, filled by a set-up function.
struct FFog { Texture3D Volume; float Density; };
struct FPass { FFog Fog; Texture2D Scene; };
Texture3D FogVolume;
Texture2D SceneColour;
SamplerState smp;
static FPass Pass;
void Setup() { Pass.Fog.Volume = FogVolume; Pass.Fog.Density = 0.4; Pass.Scene = SceneColour; }
float4 Fog(FFog f, float3 at) { return f.Volume.Sample(smp, at) * f.Density; }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Setup();
    return Pass.Scene.Sample(smp, uv) + Fog(Pass.Fog, uv.xyx);
}
