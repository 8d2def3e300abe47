// An unbounded descriptor array is read through a getter.
Texture2D heap[] : register(t0, space1);
SamplerState smp;
struct Handle { uint index; };
Texture2D Resolve(Handle h) { return heap[h.index]; }
float4 main(float2 uv : TEXCOORD0, nointerpolation uint material : MATERIAL) : SV_Target {
    Handle h = { material };
    Texture2D t = Resolve(h);
    return t.Sample(smp, uv);
}
