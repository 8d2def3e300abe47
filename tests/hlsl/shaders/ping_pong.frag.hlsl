// Two textures are swapped in each round of an unrolled loop.
Texture2D ping, pong;
SamplerState smp;
void Swap(inout Texture2D a, inout Texture2D b) { Texture2D t = a; a = b; b = t; }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D front = ping, back = pong;
    [unroll] for (int i = 0; i < 3; i++) {
        uv = 0.5 * uv + 0.3 * front.SampleLevel(smp, uv, 0).xy;
        Swap(front, back);
    }
    return front.SampleLevel(smp, uv, 0);
}
