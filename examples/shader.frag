// The source of shader.spv: glslang -V shader.frag -o shader.spv
#version 450

layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(set = 0, binding = 1) uniform Light {
    vec3 direction;
    float exposure;
} light;

vec3 tone_map(vec3 radiance) {
    return radiance / (radiance + 1.0);
}

void main() {
    vec4 base = texture(albedo, uv);
    float diffuse = max(dot(normalize(normal), light.direction), 0.05);
    color = vec4(tone_map(base.rgb * diffuse * light.exposure), base.a);
}
