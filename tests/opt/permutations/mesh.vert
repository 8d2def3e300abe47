#version 450
// Geometry. F0 to F6 are morphs, skinning, instancing, wind, displacement, motion vectors and a clip plane.
layout(location = 0) in vec3 restPosition;
layout(location = 1) in vec3 restNormal;
layout(location = 2) in vec4 restTangent;
layout(location = 3) in vec2 restUv;
layout(location = 4) in uvec4 joints;
layout(location = 5) in vec4 weights;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 tangent;
layout(location = 3) out vec2 uv;
#ifdef F5
layout(location = 4) out vec4 previous;
#endif
layout(binding = 0) uniform View { mat4 projection; mat4 oldProjection; mat4 model; vec4 wind; vec4 plane; vec4 tiling; float time; int morphCount; int vertexCount; float morphs[8]; };
layout(binding = 1) readonly buffer Bones { mat4 bones[]; };
layout(binding = 2) readonly buffer Instances { mat4 instances[]; };
layout(binding = 3) readonly buffer Deltas { vec4 deltas[]; };
layout(binding = 4) uniform sampler2D heights;

vec3 sway(vec3 at, float when) {
    float phase = dot(at.xz, wind.xz) + when * wind.w;
    return wind.xyz * at.y * at.y * (sin(phase) + 0.5 * sin(2.3 * phase + 1.0) + 0.25 * cos(4.1 * phase));
}

vec3 place(float when, uint pose, out mat3 basis, inout vec3 n) {
    vec3 p = restPosition;
#ifdef F0
    for (int i = 0; i < morphCount; i++) {
        if (morphs[i] == 0.0) continue;
        p += morphs[i] * deltas[2 * (i * vertexCount + gl_VertexIndex)].xyz;
        n += morphs[i] * deltas[2 * (i * vertexCount + gl_VertexIndex) + 1].xyz;
    }
#endif
#ifdef F4
    p += n * (textureLod(heights, restUv, 0.0).r - 0.5) * tiling.w;
#endif
    mat4 world = model;
#ifdef F2
    world = instances[2 * gl_InstanceIndex + pose] * world;
#endif
#ifdef F1
    uvec4 at = 2 * joints + pose;
    world = world * (weights.x * bones[at.x] + weights.y * bones[at.y] + weights.z * bones[at.z] + weights.w * bones[at.w]);
#endif
    basis = mat3(cross(world[1].xyz, world[2].xyz), cross(world[2].xyz, world[0].xyz), cross(world[0].xyz, world[1].xyz));
    p = (world * vec4(p, 1.0)).xyz;
#ifdef F3
    p += sway(p, when);
#endif
    return p;
}

void main() {
    mat3 basis;
    vec3 n = restNormal;
    position = place(time, 0, basis, n);
    normal = normalize(basis * n);
    tangent = vec4(normalize(basis * restTangent.xyz), restTangent.w);
    uv = restUv * tiling.xy + tiling.z;
    gl_Position = projection * vec4(position, 1.0);
#ifdef F5
    previous = oldProjection * vec4(place(time - 0.016, 1, basis, n), 1.0);
#endif
#ifdef F6
    gl_ClipDistance[0] = dot(plane, vec4(position, 1.0));
#endif
}
