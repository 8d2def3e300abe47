// A structured buffer of bones is a parameter.
StructuredBuffer<float4x4> bones, previousBones;
float4 Skin(StructuredBuffer<float4x4> palette, float4 at, uint4 joints, float4 weights) {
    float4 sum = 0;
    [unroll] for (int i = 0; i < 4; i++) sum += mul(palette[joints[i] & 7], at) * weights[i];
    return sum;
}
float4 main(float4 at : POSITION, uint4 joints : JOINTS, float4 weights : WEIGHTS, out float4 motion : MOTION) : SV_Position {
    motion = Skin(bones, at, joints, weights) - Skin(previousBones, at, joints, weights);
    return float4(at.xy * 2 - 1, 0.5, 1);
}
