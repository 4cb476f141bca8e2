// Draws the boxes of clusters, from the instances and the commands that Thrust wrote: BoxDraws in
// src/compute/boxes/boxing.hpp. A box is twelve quads, and the vertices after those are a small one's outline.

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 edges[3];
layout(location = 4) in uint cluster;

layout(binding = 2) uniform sampler2D palette;
layout(location = 8) uniform vec4 toning;  // a colour to mix in, and how much

void main() {
  int quad = gl_VertexID / 6;
  int quad_corner = gl_VertexID % 6 < 3 ? gl_VertexID % 6 : gl_VertexID % 6 - 2;
  ink = vec4(mix(texelFetch(palette, ivec2(cluster % 256u, 0), 0).rgb, toning.rgb, toning.a), 1);
  if (quad < 12) {
    int axis = quad / 4;
    vec3 start = corner + float(quad & 1) * edges[(axis + 1) % 3] + float(quad >> 1 & 1) * edges[(axis + 2) % 3];
    draw_edge(start, start + edges[axis], quad_corner, true);
    return;
  }
  ends = vec4(corner.xy, edges[0].xy);
  end_depths = corner.zz;
  is_rectangle = 1;
  // The smallest fade, or from afar they would hide the points.
  ink.a = clamp(distance(ends.xy, ends.zw) / 10.0, 0.25, 1.0);
  float margin = 0.5 * line_width + 0.5;
  vec2 place = mix(ends.xy - margin, ends.zw + margin, bvec2(quad_corner & 1, quad_corner >> 1));
  gl_Position = vec4(2.0 * place / image_size - 1.0, 0.5, 1);
}
