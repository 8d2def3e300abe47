// Source and target are paired in a struct, for two fields.
struct Field { Texture3D source; RWTexture3D<float4> target; float decay; };
Texture3D velocity, density;
RWTexture3D<float4> nextVelocity, nextDensity;
SamplerState smp;
void Advect(Field f, uint3 cell) {
    float3 from = cell / 4.0 - 0.1 * velocity.Load(int4(cell, 0)).xyz;
    f.target[cell] = f.source.SampleLevel(smp, from, 0) * f.decay;
}
[numthreads(4, 4, 2)]
void main(uint3 cell : SV_DispatchThreadID) {
    Field a = { velocity, nextVelocity, 0.99 };
    Field b = { density, nextDensity, 0.9 };
    Advect(a, cell);
    Advect(b, cell);
}
