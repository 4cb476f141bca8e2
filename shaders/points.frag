flat in uvec2 point;  // paint and id
flat in vec4 disc;    // centre, diameter and depth

layout(location = 0) out uint paint;
layout(location = 1) out float depth;
layout(location = 2) out uint id;

void main() {
  vec2 across = 2.0 * (gl_FragCoord.xy - disc.xy);
  if (dot(across, across) > disc.z * disc.z) discard;
  paint = point.x;
  depth = disc.w;
  id = point.y;
}
