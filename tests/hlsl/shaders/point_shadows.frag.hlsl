// A run-time loop over lights puts an element of a cube array in a struct.
struct Light { TextureCube shadow; float4 position; };
TextureCube shadows[4];
SamplerState smp;
cbuffer Lights { float4 positions[4]; uint count; };
Light GetLight(uint i) { Light l = { shadows[i], positions[i] }; return l; }
float4 main(float3 at : POSITION0) : SV_Target {
    float4 sum = 0;
    for (uint i = 0; i < min(count, 4); i++) {
        Light l = GetLight(i);
        sum += l.shadow.SampleLevel(smp, at - l.position.xyz, 0) * l.position.w;
    }
    return sum;
}
