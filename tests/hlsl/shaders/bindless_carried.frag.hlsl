// An element of an array is carried from one round of a run-time loop to the next.
Texture2D frames[4];
SamplerState smp;
cbuffer Flipbook { uint count; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Texture2D previous = frames[0];
    float4 motion = 0;
    [loop] for (uint i = 1; i <= min(count, 3); i++) {
        Texture2D next = frames[i];
        motion += abs(next.SampleLevel(smp, uv, 0) - previous.SampleLevel(smp, uv, 0));
        previous = next;
    }
    return motion;
}
