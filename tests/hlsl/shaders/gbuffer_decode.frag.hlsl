// A struct of G-buffer textures is returned from a getter, and loaded from.
struct FTextures { Texture2D A; Texture2D B; Texture2D<uint> Stencil; };
Texture2D GBufferA, GBufferB;
Texture2D<uint> Stencil;
FTextures GetTextures() { FTextures t; t.A = GBufferA; t.B = GBufferB; t.Stencil = Stencil; return t; }
float4 Decode(FTextures t, int3 at) {
    if (t.Stencil.Load(at) == 1) return t.A.Load(at);
    return t.A.Load(at) * t.B.Load(at);
}
float4 main(float4 position : SV_Position) : SV_Target {
    return Decode(GetTextures(), int3(int2(position.xy) & 7, 0));
}
