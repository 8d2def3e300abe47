// A do-while loop that counts its offset down.
Texture2D bright;
SamplerState smp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 streak = 0;
    int i = 3;
    [unroll] do {
        streak = streak * 0.7 + bright.Sample(smp, uv, int2(i, 0));
    } while (--i >= 0);
    return streak;
}
