// One triangle that covers the viewport.

out vec2 in_picture;  // from 0 to 1

void main() {
  in_picture = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(2.0 * in_picture - 1.0, 0, 1);
}
