// Each instance is a turned rectangle: a rounded box, a line or a letter.

struct Shape {  // Canvas::Shape
  vec2 centre;
  vec2 half_size;
  vec2 axis;
  vec2 in_atlas;
  float rounding;
  uint colour;
};
layout(std430, binding = 0) readonly buffer Shapes { Shape shapes[]; };
layout(location = 0) uniform vec2 image_size;

out vec2 from_centre;
flat out vec3 outline;  // half size and rounding
flat out vec2 in_atlas;
flat out vec4 ink;

void main() {
  Shape shape = shapes[gl_InstanceID];
  float fringe = shape.in_atlas.x < 0.0 ? 1.0 : 0.0;
  from_centre = (2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0) * (shape.half_size + fringe);
  vec2 place = shape.centre + from_centre.x * shape.axis + from_centre.y * vec2(-shape.axis.y, shape.axis.x);
  gl_Position = vec4((2.0 * place / image_size - 1.0) * vec2(1, -1), 0, 1);
  outline = vec3(shape.half_size, shape.rounding);
  in_atlas = shape.in_atlas;
  ink = unpackUnorm4x8(shape.colour);
}
