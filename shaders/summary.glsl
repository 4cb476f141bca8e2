// The start of the scene's result buffer, which Thrust wrote: Summary in src/compute/statistics.hpp.
layout(std140, binding = 0) uniform Summary {
  dvec4 box_min;
  dvec4 box_max;
  vec2 paint_range;
  uvec2 kept;
};
