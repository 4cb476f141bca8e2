// Coverage comes from the distance to the edge, so every driver draws the same line.

layout(binding = 1) uniform sampler2D depth_image;
layout(location = 6) uniform bool perspective;
layout(location = 7) uniform float line_width;

flat in vec4 ends;
flat in vec2 end_depths;
flat in vec4 ink;
flat in int is_rectangle;

layout(location = 0) out vec4 colour;

void main() {
  vec2 run = ends.zw - ends.xy;
  float along = clamp(dot(gl_FragCoord.xy - ends.xy, run) / max(dot(run, run), 1e-6), 0.0, 1.0);
  vec2 outside = max(ends.xy - gl_FragCoord.xy, gl_FragCoord.xy - ends.zw);
  float away = is_rectangle != 0 ? abs(max(outside.x, outside.y)) : distance(gl_FragCoord.xy, ends.xy + along * run);
  float coverage = clamp(0.5 * line_width + 0.5 - away, 0.0, 1.0);

  float depth = perspective ? 1.0 / mix(1.0 / end_depths.x, 1.0 / end_depths.y, along)
                            : mix(end_depths.x, end_depths.y, along);
  float scene = texelFetch(depth_image, ivec2(gl_FragCoord.xy), 0).r;
  // An edge behind the points shows faintly through them.
  float hidden = scene > 0.0 ? smoothstep(0.002, 0.01, (depth - scene) / depth) : 0.0;
  colour = vec4(ink.rgb, ink.a * coverage * mix(1.0, 0.22, hidden));
}
