// An array of cascade structs is passed to a function that returns from its loop.
struct Cascade { Texture2D<float> map; float4 bounds; float split; };
Texture2D<float> map0, map1;
SamplerState smp;
cbuffer Shadows { float4 bounds[2]; };
float Shadow(Cascade all[2], float2 uv) {
    [unroll] for (int i = 0; i < 2; i++) {
        Cascade c = all[i];
        if (uv.x < c.split) return c.map.SampleLevel(smp, uv * c.bounds.xy, 0);
    }
    return 1;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    Cascade near = { map0, bounds[0], 0.2 };
    Cascade far = { map1, bounds[1], 0.3 };
    Cascade all[2];
    all[0] = near;
    all[1] = far;
    return Shadow(all, uv);
}
