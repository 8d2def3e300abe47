// A vertex shader displaces by textures in an array of structs.
struct Octave { Texture2D map; float amplitude; };
Texture2D coarse, fine;
SamplerState smp;
float4 main(float3 at : POSITION, out float height : HEIGHT) : SV_Position {
    Octave octaves[2];
    octaves[0].map = coarse;
    octaves[0].amplitude = 0.5;
    octaves[1].map = fine;
    octaves[1].amplitude = 0.1;
    height = 0;
    [unroll] for (int i = 0; i < 2; i++) {
        Octave o = octaves[i];
        height += o.map.SampleLevel(smp, at.xy, 0).r * o.amplitude;
    }
    return float4(at.xy * 2 - 1, height, 1);
}
