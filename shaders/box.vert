// Makes the twelve edges of the kept points' box from the buffer that Thrust wrote; the host never learns where it is.
// Each instance is one edge, drawn as a strip of two triangles.

layout(location = 0) uniform dvec3 origin;
layout(location = 1) uniform vec4 rows[3];  // x, y and depth over (position - origin, 1)
layout(location = 4) uniform vec2 image_size;
layout(location = 5) uniform float near;
layout(location = 6) uniform bool perspective;
layout(location = 7) uniform float line_width;

flat out vec4 ends;        // in pixels
flat out vec2 end_depths;

vec3 project(ivec3 corner) {
  vec4 offset = vec4(mix(box_min.xyz, box_max.xyz, bvec3(corner)) - origin, 1);
  return vec3(dot(rows[0], offset), dot(rows[1], offset), dot(rows[2], offset));
}

float divisor(vec3 point) { return perspective ? point.z : 1.0; }

// Cuts the edge to where a distance, linear along it, is positive. False if nothing is left.
bool clip(inout vec3 a, inout vec3 b, float at_a, float at_b) {
  if (at_a < 0.0 && at_b < 0.0) return false;
  if (at_a < 0.0) a = mix(b, a, at_b / (at_b - at_a));
  if (at_b < 0.0) b = mix(a, b, at_a / (at_a - at_b));
  return true;
}

void main() {
  int axis = gl_InstanceID / 4;
  ivec3 corner = ivec3(0);
  corner[(axis + 1) % 3] = gl_InstanceID & 1;
  corner[(axis + 2) % 3] = gl_InstanceID >> 1 & 1;
  vec3 a = project(corner);
  corner[axis] = 1;
  vec3 b = project(corner);

  // Clipping to just outside the image keeps the ends' pixel coordinates small, and so precise.
  const float margin = 16.0;
  bool shown = kept != uvec2(0) && clip(a, b, a.z - near, b.z - near);
  for (int i = 0; i < 2; ++i) {
    float limit = image_size[i] + margin;
    shown = shown && clip(a, b, a[i] + margin * divisor(a), b[i] + margin * divisor(b)) &&
            clip(a, b, limit * divisor(a) - a[i], limit * divisor(b) - b[i]);
  }
  ends = vec4(a.xy / divisor(a), b.xy / divisor(b));
  end_depths = vec2(a.z, b.z);

  vec2 run = ends.zw - ends.xy;
  vec2 along = (dot(run, run) > 1e-6 ? normalize(run) : vec2(1, 0)) * (0.5 * line_width + 1.5);
  vec2 place = gl_VertexID < 2 ? ends.xy - along : ends.zw + along;
  place += (gl_VertexID % 2 == 0 ? 1.0 : -1.0) * vec2(-along.y, along.x);
  gl_Position = shown ? vec4(2.0 * place / image_size - 1.0, 0.5, 1) : vec4(0, 0, -2, 1);
}
