// Makes the twelve edges of the kept points' box from the buffer that Thrust wrote; the host never learns where it is.
// Each instance is one edge, drawn as a strip of two triangles.

layout(location = 0) uniform dvec3 origin;
layout(location = 1) uniform vec4 rows[3];  // x, y and depth over (position - origin, 1)
layout(location = 8) uniform vec3 amber;

vec3 project(ivec3 corner) {
  vec4 offset = vec4(mix(box_min.xyz, box_max.xyz, bvec3(corner)) - origin, 1);
  return vec3(dot(rows[0], offset), dot(rows[1], offset), dot(rows[2], offset));
}

void main() {
  int axis = gl_InstanceID / 4;
  ivec3 corner = ivec3(0);
  corner[(axis + 1) % 3] = gl_InstanceID & 1;
  corner[(axis + 2) % 3] = gl_InstanceID >> 1 & 1;
  vec3 a = project(corner);
  corner[axis] = 1;
  vec3 b = project(corner);
  ink = vec4(amber, 1);
  draw_edge(a, b, gl_VertexID, kept != uvec2(0));
}
