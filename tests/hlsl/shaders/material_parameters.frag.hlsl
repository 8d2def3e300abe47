// A large parameter struct is passed inout, with a texture among its data.
struct FParameters { float2 TexCoords[2]; float3 Normal; Texture2D Bump; float4 Colour; };
Texture2D Material_Texture2D_0, Material_Texture2D_1;
SamplerState Material_Sampler;
void CalcNormal(inout FParameters P) { P.Normal = normalize(P.Bump.Sample(Material_Sampler, P.TexCoords[0]).xyz); }
void CalcColour(inout FParameters P) { P.Colour = Material_Texture2D_1.Sample(Material_Sampler, P.TexCoords[1]) * P.Normal.z; }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    FParameters P;
    P.TexCoords[0] = uv;
    P.TexCoords[1] = uv * 2;
    P.Normal = 0;
    P.Colour = 0;
    P.Bump = Material_Texture2D_0;
    CalcNormal(P);
    CalcColour(P);
    return P.Colour;
}
