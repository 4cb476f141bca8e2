// Puts a point on the pixels that src/compute/splatting.cpp gives it, by the same arithmetic.
// POSITION_INT32, POSITION_FLOAT32 or POSITION_FLOAT64 names the type of the VBOs.

#if defined(POSITION_INT32)
#define Stored int
#elif defined(POSITION_FLOAT32)
#define Stored float
#else
#define Stored double
#endif

layout(location = 0) in Stored x;
layout(location = 1) in Stored y;
layout(location = 2) in Stored z;
layout(location = 3) in uint paint;
layout(std430, binding = 0) readonly buffer Mask { uint mask[]; };

layout(location = 0) uniform Stored origin[3];
layout(location = 3) uniform vec4 rows[3];  // x, y and depth
layout(location = 6) uniform vec3 size_range;  // wanted, least and greatest
layout(location = 7) uniform vec2 image_size;
layout(location = 8) uniform float near;
layout(location = 9) uniform bool perspective;
layout(location = 10) uniform uint first_point;
layout(location = 11) uniform bool masked;
layout(location = 12) uniform float depth_scale;
layout(location = 13) uniform uint thinning;    // the VBOs' stride is 2^thinning points
layout(location = 14) uniform uint only_paint;  // if not 0, every point's

flat out uvec2 point;  // paint and id
flat out vec4 disc;    // centre, diameter and depth

float along(vec4 row, vec3 offset) {
  precise float sum = row.x * offset.x + row.y * offset.y + row.z * offset.z + row.w;
  return sum;
}

void main() {
  vec3 offset = vec3(x - origin[0], y - origin[1], z - origin[2]);
  float depth = along(rows[2], offset);
  float shrink = perspective ? 1.0 / depth : 1.0;
  precise vec2 place = vec2(along(rows[0], offset), along(rows[1], offset)) * shrink;
  float size = max(ceil(min(size_range.x * shrink, size_range.z)), size_range.y);
  vec2 centre = floor(place - 0.5 * (size - 1.0)) + 0.5 * size;

  uint index = uint(gl_VertexID) << thinning;
  bool kept = !masked || (mask[index / 32u] >> (index % 32u) & 1u) != 0u;
  bool shown = kept && depth > near && all(greaterThanEqual(place, vec2(0))) && all(lessThan(place, image_size));
  // Scaling by a power of two keeps every bit of the depth, so the float depth buffer orders points as the splat does.
  float scaled_depth = depth * depth_scale;
  gl_Position = shown ? vec4(2.0 * centre / image_size - 1.0, scaled_depth, 1) : vec4(0, 0, -2, 1);
  gl_PointSize = size;
  point = uvec2(only_paint != 0u ? only_paint : paint, first_point + index);
  disc = vec4(centre, size, depth);
}
