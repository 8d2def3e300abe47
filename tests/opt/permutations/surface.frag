#version 450
// A forward shader. F0 to F6 are normal maps, parallax, shadows, reflections, a clear coat, decals and fog.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv0;
layout(location = 0) out vec4 color;
struct Light { vec4 position; vec4 color; vec4 direction; vec2 cone; int kind; };
layout(set = 0, binding = 0) uniform View { mat4 view; mat4 cascades[4]; vec4 splits; vec4 eye; vec4 fog; vec4 harmonics[9]; int lightCount; int decalCount; float exposure; };
layout(set = 0, binding = 1) readonly buffer Lights { Light lights[]; };
layout(set = 0, binding = 2) readonly buffer Decals { mat4 decals[]; };
layout(set = 0, binding = 3) uniform sampler2DArrayShadow shadows;
layout(set = 0, binding = 4) uniform samplerCube environment;
layout(set = 0, binding = 5) uniform sampler2D brdf;
layout(set = 0, binding = 6) uniform sampler2DArray decalMaps;
layout(set = 1, binding = 0) uniform Material { vec4 base; vec4 emissive; float roughness; float metallic; float height; float coat; } material;
layout(set = 1, binding = 1) uniform sampler2D albedoMap;
layout(set = 1, binding = 2) uniform sampler2D normalMap;
layout(set = 1, binding = 3) uniform sampler2D packedMap;
layout(set = 1, binding = 4) uniform sampler2D heightMap;
struct Surface { vec3 albedo; vec3 n; vec3 v; vec3 f0; float roughness; float metallic; };

float distribution(float nh, float a) { float d = nh * nh * (a * a - 1.0) + 1.0; return a * a / (3.14159265 * d * d); }
float visibility(float nv, float nl, float a) {
    return 0.5 / max(nl * sqrt(nv * nv * (1.0 - a * a) + a * a) + nv * sqrt(nl * nl * (1.0 - a * a) + a * a), 1e-5);
}
vec3 fresnel(vec3 f0, float c) { return f0 + (1.0 - f0) * pow(clamp(1.0 - c, 0.0, 1.0), 5.0); }

vec3 shade(Surface s, vec3 l, vec3 radiance) {
    vec3 h = normalize(s.v + l);
    float nl = max(dot(s.n, l), 0.0), nv = max(dot(s.n, s.v), 1e-4), nh = max(dot(s.n, h), 0.0);
    vec3 f = fresnel(s.f0, dot(h, s.v));
    float a = s.roughness * s.roughness;
    vec3 result = (1.0 - f) * (1.0 - s.metallic) * s.albedo * 0.318309886 + f * distribution(nh, a) * visibility(nv, nl, a);
#ifdef F4
    float coat = fresnel(vec3(0.04), dot(h, s.v)).x * material.coat;
    result = result * (1.0 - coat) + coat * distribution(max(dot(normalize(normal), h), 0.0), 0.05) * visibility(nv, nl, 0.05);
#endif
    return result * radiance * nl;
}

float tap(vec3 at, float layer, vec2 offset) { return texture(shadows, vec4(at.xy + offset / 2048.0, layer, at.z - 0.002)); }
float shadow(float depth) {
    int layer = 0;
    for (int i = 0; i < 3; i++) if (depth < splits[i]) layer = i + 1;
    vec4 clip = cascades[layer] * vec4(position, 1.0);
    vec3 at = vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w);
    if (at.z > 1.0) return 1.0;
    return (tap(at, layer, vec2(-1, -1)) + tap(at, layer, vec2(1, -1)) + tap(at, layer, vec2(-1, 1)) + tap(at, layer, vec2(1, 1))
        + 2.0 * (tap(at, layer, vec2(0, -1)) + tap(at, layer, vec2(0, 1)) + tap(at, layer, vec2(-1, 0)) + tap(at, layer, vec2(1, 0)))
        + 4.0 * tap(at, layer, vec2(0))) / 16.0;
}

vec3 irradiance(vec3 n) {
    return harmonics[0].rgb + harmonics[1].rgb * n.y + harmonics[2].rgb * n.z + harmonics[3].rgb * n.x + harmonics[4].rgb * n.x * n.y
        + harmonics[5].rgb * n.y * n.z + harmonics[6].rgb * (3.0 * n.z * n.z - 1.0) + harmonics[7].rgb * n.z * n.x + harmonics[8].rgb * (n.x * n.x - n.y * n.y);
}

void main() {
    Surface s;
    s.v = normalize(eye.xyz - position);
    s.n = normalize(normal);
    mat3 frame = mat3(normalize(tangent.xyz), cross(s.n, tangent.xyz) * tangent.w, s.n);
    vec2 uv = uv0;
#ifdef F1
    vec3 ray = s.v * frame;
    float steps = mix(32.0, 8.0, abs(ray.z)), walked = 0.0, found = textureLod(heightMap, uv, 0.0).r;
    vec2 delta = ray.xy / ray.z * material.height / steps;
    while (walked < found) { uv -= delta; found = textureLod(heightMap, uv, 0.0).r; walked += 1.0 / steps; }
    float before = textureLod(heightMap, uv + delta, 0.0).r - walked + 1.0 / steps;
    uv += delta * (found - walked) / (found - walked - before);
#endif
    vec4 albedo = texture(albedoMap, uv) * material.base;
    vec3 traits = texture(packedMap, uv).rgb;
#ifdef F0
    vec2 bump = texture(normalMap, uv).xy * 2.0 - 1.0;
    s.n = normalize(frame * vec3(bump, sqrt(max(1.0 - dot(bump, bump), 0.0))));
#endif
#ifdef F5
    for (int i = 0; i < decalCount; i++) {
        vec3 local = (decals[i] * vec4(position, 1.0)).xyz;
        if (any(greaterThan(abs(local), vec3(1.0)))) continue;
        vec4 decal = textureLod(decalMaps, vec3(local.xy * 0.5 + 0.5, i), 0.0);
        decal.a *= smoothstep(1.0, 0.8, abs(local.z));
        albedo.rgb = mix(albedo.rgb, decal.rgb, decal.a);
        traits.g = mix(traits.g, 0.7, decal.a);
    }
#endif
    s.albedo = albedo.rgb;
    s.roughness = clamp(traits.g * material.roughness, 0.045, 1.0);
    s.metallic = traits.b * material.metallic;
    s.f0 = mix(vec3(0.04), s.albedo, s.metallic);
    float depth = (view * vec4(position, 1.0)).z;
    vec3 total = shade(s, -lights[0].direction.xyz, lights[0].color.rgb);
#ifdef F2
    total *= shadow(depth);
#endif
    for (int i = 1; i < lightCount; i++) {
        vec3 to = lights[i].position.xyz - position;
        float window = clamp(1.0 - pow(length(to) / lights[i].position.w, 4.0), 0.0, 1.0);
        float strength = window * window / max(dot(to, to), 1e-4);
        if (lights[i].kind == 1) strength *= smoothstep(lights[i].cone.x, lights[i].cone.y, dot(normalize(-to), lights[i].direction.xyz));
        if (strength > 0.0) total += shade(s, normalize(to), lights[i].color.rgb * strength);
    }
    total += irradiance(s.n) * s.albedo * (1.0 - s.metallic) * traits.r + material.emissive.rgb;
#ifdef F3
    vec2 scale = texture(brdf, vec2(max(dot(s.n, s.v), 0.0), s.roughness)).rg;
    total += textureLod(environment, reflect(-s.v, s.n), s.roughness * 7.0).rgb * (s.f0 * scale.x + scale.y) * traits.r;
#endif
#ifdef F6
    total = mix(fog.rgb, total, clamp(exp2(-fog.w * depth * depth * exp(-0.1 * position.y)), 0.0, 1.0));
#endif
    total *= exposure;
    color = vec4(pow(total * (2.51 * total + 0.03) / (total * (2.43 * total + 0.59) + 0.14), vec3(1.0 / 2.2)), albedo.a);
}
