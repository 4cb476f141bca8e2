// Turns the paint and depth images into the picture: colour map, eye-dome lighting and background.
// It runs once for each layer, on the pixels that hold its points.
// A compute shader, because data-centre cards run fragment shaders on a small part of the chip.

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0) uniform usampler2D paint_image;
layout(binding = 1) uniform sampler2D depth_image;
layout(binding = 2) uniform sampler2D palette;
layout(binding = 3) uniform sampler2D ghost_depth_image;
layout(binding = 4) uniform usampler2D id_image;
layout(binding = 5) uniform usampler2D ghost_paint_image;  // white, unless the layer shows its own colours
layout(binding = 0, rgba8) writeonly uniform image2D picture;
layout(std430, binding = 0) readonly buffer Normals { uint normals[]; };  // of the ids that this run shades

layout(location = 0) uniform int paint_kind;  // Paint::Kind
layout(location = 1) uniform float eye_dome;
layout(location = 2) uniform int reach;           // pixels to the neighbours that shade a pixel
layout(location = 3) uniform vec2 pixel_length;  // the length that a pixel spans: x * depth + y
layout(location = 4) uniform vec3 sky;
layout(location = 5) uniform vec3 ground;
layout(location = 6) uniform uint rejected_paint;
layout(location = 7) uniform vec3 red;
layout(location = 8) uniform float gamma;
layout(location = 9) uniform bool ghost;
layout(location = 10) uniform uvec2 ids;  // the first that this run shades, and how many
layout(location = 11) uniform bool has_all_ids;
layout(location = 12) uniform bool has_background;
layout(location = 13) uniform vec4 tint;  // every point's colour, if it is opaque
layout(location = 14) uniform bool has_normals;
layout(location = 15) uniform mat3 normal_to_eye;

const vec3 no_value = vec3(0.45);

// As colour_of() in src/compute/splatting.cpp.
vec3 colour_of(uint paint) {
  if (tint.a > 0.0) return tint.rgb;
  if (paint_kind == 0) return gamma == 1.0 ? unpackUnorm4x8(paint).rgb : pow(unpackUnorm4x8(paint).rgb, vec3(gamma));
  if (paint_kind == 1) return texelFetch(palette, ivec2(paint, 0), 0).rgb;
  float place = uintBitsToFloat(paint);
  if (isnan(place)) return no_value;
  float span = paint_range.y - paint_range.x;
  float along = span > 0.0 ? clamp((place - paint_range.x) / span, 0.0, 1.0) : 0.5;
  if (paint_kind == 3) along = place;
  return texelFetch(palette, ivec2(along * 255.0 + 0.5, 0), 0).rgb;
}

// How far a pixel lies behind two opposite neighbours, in pixel lengths. A slope cancels, so flat ground keeps its
// colour from any angle, and only creases and the far side of edges darken.
float hollow(sampler2D depths, ivec2 pixel, ivec2 step, float depth, ivec2 last) {
  float a = texelFetch(depths, clamp(pixel + step, ivec2(0), last), 0).r;
  float b = texelFetch(depths, clamp(pixel - step, ivec2(0), last), 0).r;
  float behind_a = a > 0.0 ? depth - a : 0.0;
  float behind_b = b > 0.0 ? depth - b : 0.0;
  float behind = max(behind_a + behind_b, 0.0) + 0.25 * max(max(behind_a, behind_b), 0.0);
  float slope = behind / ((pixel_length.x * depth + pixel_length.y) * length(vec2(step)));
  return slope / (slope + 7.0);
}

float light(sampler2D depths, ivec2 pixel, float depth, ivec2 last) {
  float shade = hollow(depths, pixel, ivec2(reach, 0), depth, last) +
                hollow(depths, pixel, ivec2(0, reach), depth, last) +
                hollow(depths, pixel, ivec2(reach, reach), depth, last) +
                hollow(depths, pixel, ivec2(reach, -reach), depth, last);
  return exp2(-0.5 * eye_dome * shade);
}

// A lamp over the viewer's left shoulder. Normals have no reliable sign, so both sides are lit alike. A point with no
// normal, whose NaNs were packed as zeros, keeps its colour.
float facing(uint bytes) {
  vec3 normal = 2.0 * unpackUnorm4x8(bytes).xyz - 1.0;
  if (bytes == 0u || dot(normal, normal) < 0.01) return 1.0;
  const vec3 lamp = normalize(vec3(-2, 2, 3));
  normal = normalize(normal_to_eye * normal);
  return 0.3 + 0.8 * max(dot(normal.z < 0.0 ? -normal : normal, lamp), 0.0);
}

// The ghost lies between the background and a grey that is no brighter than the point's own colour, nor than the dark
// end of a colour map.
vec3 with_ghost(vec3 background, ivec2 pixel, float lit) {
  const vec3 luma = vec3(0.2126, 0.7152, 0.0722);
  const vec3 cool = vec3(0.9, 1.0, 1.15);
  vec3 own = pow(unpackUnorm4x8(texelFetch(ghost_paint_image, pixel, 0).r).rgb, vec3(gamma));
  float grey = min(dot(own, luma), 0.34) * lit;
  return mix(background, grey * cool, dot(background, luma) > 0.5 ? 0.2 : 0.4);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  ivec2 last = imageSize(picture) - 1;
  if (any(greaterThan(pixel, last))) return;

  float depth = texelFetch(depth_image, pixel, 0).r;
  vec3 colour = mix(ground, sky, (float(pixel.y) + 0.5) / float(last.y + 1));
  if (depth > 0.0) {
    uint id = has_all_ids ? ids.x : texelFetch(id_image, pixel, 0).r;
    if (id - ids.x >= ids.y) return;
    uint paint = texelFetch(paint_image, pixel, 0).r;
    colour = (paint == rejected_paint ? red : colour_of(paint)) * light(depth_image, pixel, depth, last);
    if (has_normals) colour *= facing(normals[id - ids.x]);
  } else if (!has_background) {
    return;
  } else if (ghost) {
    depth = texelFetch(ghost_depth_image, pixel, 0).r;
    if (depth > 0.0) colour = with_ghost(colour, pixel, light(ghost_depth_image, pixel, depth, last));
  }
  imageStore(picture, pixel, vec4(colour, 1));
}
