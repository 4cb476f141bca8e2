layout(binding = 0) uniform sampler2D atlas;

in vec2 from_centre;
flat in vec3 outline;
flat in vec2 in_atlas;
flat in vec4 ink;

layout(location = 0) out vec4 colour;

void main() {
  vec2 beyond = abs(from_centre) - outline.xy + outline.z;
  float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - outline.z;
  float coverage = in_atlas.x < 0.0 ? clamp(0.5 - outside, 0.0, 1.0)
                                    : texelFetch(atlas, ivec2(in_atlas + from_centre), 0).r;
  colour = vec4(ink.rgb, ink.a * coverage);
}
