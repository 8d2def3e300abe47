// A while loop that doubles its offset.
Texture2D mask;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 widest = 0;
    int reach = 1;
    [unroll] while (reach < 8) {
        widest = max(widest, mask.Sample(smp, uv, int2(reach, -reach)));
        reach *= 2;
    }
    return widest;
}
