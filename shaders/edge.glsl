// What the vertex shaders of boxes share: an edge becomes a quad, for box.frag to fill.

layout(location = 4) uniform vec2 image_size;
layout(location = 5) uniform float near;
layout(location = 6) uniform bool perspective;
layout(location = 7) uniform float line_width;

flat out vec4 ends;        // in pixels
flat out vec2 end_depths;
flat out vec4 ink;
flat out int is_rectangle;  // between the ends, in place of a line

float divisor(vec3 point) { return perspective ? point.z : 1.0; }

// Cuts the edge to where a distance, linear along it, is positive. False if nothing is left.
bool clip(inout vec3 a, inout vec3 b, float at_a, float at_b) {
  if (at_a < 0.0 && at_b < 0.0) return false;
  if (at_a < 0.0) a = mix(b, a, at_b / (at_b - at_a));
  if (at_b < 0.0) b = mix(a, b, at_a / (at_a - at_b));
  return true;
}

// The ends are x, y and depth, before any division. The quad's corners are in the order of a strip.
void draw_edge(vec3 a, vec3 b, int corner, bool shown) {
  // Clipping to just outside the image keeps the ends' pixel coordinates small, and so precise.
  const float margin = 16.0;
  shown = shown && clip(a, b, a.z - near, b.z - near);
  for (int i = 0; i < 2; ++i) {
    float limit = image_size[i] + margin;
    shown = shown && clip(a, b, a[i] + margin * divisor(a), b[i] + margin * divisor(b)) &&
            clip(a, b, limit * divisor(a) - a[i], limit * divisor(b) - b[i]);
  }
  ends = vec4(a.xy / divisor(a), b.xy / divisor(b));
  end_depths = vec2(a.z, b.z);
  is_rectangle = 0;

  vec2 run = ends.zw - ends.xy;
  vec2 along = (dot(run, run) > 1e-6 ? normalize(run) : vec2(1, 0)) * (0.5 * line_width + 1.5);
  vec2 place = corner < 2 ? ends.xy - along : ends.zw + along;
  place += (corner % 2 == 0 ? 1.0 : -1.0) * vec2(-along.y, along.x);
  gl_Position = shown ? vec4(2.0 * place / image_size - 1.0, 0.5, 1) : vec4(0, 0, -2, 1);
}
