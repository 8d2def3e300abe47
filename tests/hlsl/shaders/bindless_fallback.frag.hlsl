// A uniform branch chooses between elements of one array.
Texture2D textures[4];
SamplerState smp;
cbuffer Draw { uint index; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D t = textures[0];
    if (index > 1) {
        t = textures[index & 3];
    }
    return t.Sample(smp, uv);
}
