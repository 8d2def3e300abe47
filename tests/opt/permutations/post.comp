#version 450
// Post-processing. F0 to F6 are distortion, fringes, sharpening, motion blur, bloom, grading and grain.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D velocity;
layout(binding = 2) uniform sampler2D bloom;
layout(binding = 3) uniform sampler3D grading;
layout(binding = 4, rgba8) uniform writeonly image2D result;
layout(push_constant) uniform Settings { vec4 lens; vec4 tint; vec2 texel; float time; float strength; uint frame; };

vec3 fetch(vec2 uv) {
#ifdef F1
    vec2 shift = (uv - 0.5) * lens.z;
    return vec3(textureLod(scene, uv + shift, 0.0).r, textureLod(scene, uv, 0.0).g, textureLod(scene, uv - shift, 0.0).b);
#else
    return textureLod(scene, uv, 0.0).rgb;
#endif
}
uint scramble(uint x) { x ^= x >> 16; x *= 0x7feb352du; x ^= x >> 15; x *= 0x846ca68bu; return x ^ x >> 16; }
vec3 tent(vec2 uv, float level) {
    vec4 d = vec4(texel, -texel) * exp2(level);
    return 0.25 * (textureLod(bloom, uv + d.xy, level).rgb + textureLod(bloom, uv + d.xw, level).rgb + textureLod(bloom, uv + d.zy, level).rgb + textureLod(bloom, uv + d.zw, level).rgb);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(result)))) return;
    vec2 uv = (vec2(pixel) + 0.5) * texel;
#ifdef F0
    float radius = dot(uv - 0.5, uv - 0.5);
    uv = 0.5 + (uv - 0.5) * (1.0 + radius * (lens.x + lens.y * radius));
#endif
    vec3 color = fetch(uv);
#ifdef F2
    vec3 n = fetch(uv - vec2(0, texel.y)), s = fetch(uv + vec2(0, texel.y)), w = fetch(uv - vec2(texel.x, 0)), e = fetch(uv + vec2(texel.x, 0));
    vec3 low = min(min(n, s), min(min(w, e), color)), high = max(max(n, s), max(max(w, e), color));
    vec3 weight = -sqrt(clamp(min(low, 2.0 - high) / high, 0.0, 1.0)) / mix(8.0, 5.0, strength);
    color = (color + weight * (n + s + w + e)) / (1.0 + 4.0 * weight);
#endif
#ifdef F3
    vec2 motion = textureLod(velocity, uv, 0.0).xy;
    int taps = clamp(int(length(motion / texel)), 1, 16);
    for (int i = 1; i < taps; i++) color += fetch(uv + motion * (float(i) / float(taps - 1) - 0.5));
    color /= float(taps);
#endif
#ifdef F4
    color += tint.rgb * (0.5 * tent(uv, 1.0) + 0.3 * tent(uv, 2.0) + 0.2 * tent(uv, 4.0));
#endif
    color = color / (1.0 + dot(color, vec3(0.2126, 0.7152, 0.0722)));
#ifdef F5
    color = mix(color, textureLod(grading, clamp(color, 0.0, 1.0) * 31.0 / 32.0 + 0.5 / 32.0, 0.0).rgb, tint.a);
#endif
    color *= smoothstep(0.8, lens.w, length(uv - 0.5));
    color = mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
#ifdef F6
    uint noise = scramble(uint(pixel.x) + scramble(uint(pixel.y) + scramble(frame)));
    color += (unpackUnorm4x8(noise).rgb - 0.5) * 0.04 * (1.0 + 0.2 * sin(time));
#endif
    imageStore(result, pixel, vec4(color, 1.0));
}
