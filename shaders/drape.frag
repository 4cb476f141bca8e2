// Gives each drawn point the colour that a map has at its x and y, which follow from its pixel and its depth.

layout(binding = 0) uniform sampler2D depth_image;
layout(binding = 1) uniform sampler2D map;

// These four are in the map, whose sides are 1 long.
layout(location = 0) uniform vec2 target;
layout(location = 1) uniform vec2 right;  // the picture's whole width, where a pixel spans a length of 1
layout(location = 2) uniform vec2 up;
layout(location = 3) uniform vec2 forward;
layout(location = 4) uniform vec2 pixel_length;  // x * depth + y
layout(location = 5) uniform float target_depth;

in vec2 in_picture;

layout(location = 0) out vec4 colour;

void main() {
  float depth = texelFetch(depth_image, ivec2(in_picture * vec2(textureSize(depth_image, 0))), 0).r;
  vec2 across = (in_picture - 0.5) * (pixel_length.x * depth + pixel_length.y);
  vec2 place = target + across.x * right + across.y * up + (depth - target_depth) * forward;
  if (depth <= 0.0 || any(lessThan(place, vec2(0))) || any(greaterThanEqual(place, vec2(1)))) discard;
  colour = texelFetch(map, ivec2(place * vec2(textureSize(map, 0))), 0);
}
