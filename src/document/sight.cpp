#include "document/sight.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace cloudsieve {
namespace {

/// The least and the greatest value of a plane's equation over a box.
std::pair<double, double> span_of(const glm::dvec4& plane, const Bounds& box) {
  std::pair span(plane.w, plane.w);
  for (int axis = 0; axis < 3; ++axis) {
    span.first += plane[axis] * (plane[axis] > 0 ? box.min : box.max)[axis];
    span.second += plane[axis] * (plane[axis] > 0 ? box.max : box.min)[axis];
  }
  return span;
}

}  // namespace

Eye eye_of(const Camera& camera, Size size, const glm::dmat4& placing) {
  std::array<glm::dvec4, 3> rows = camera.rows(size, glm::dvec3(0));
  for (glm::dvec4& row : rows) row = row * placing;
  const glm::dvec4 depth = rows[2];
  const glm::dvec4 divisor = camera.perspective ? depth : glm::dvec4(0, 0, 0, 1);
  // Each is positive on the side of the picture.
  const std::array sides{rows[0], 1.0 * size.width * divisor - rows[0], rows[1], 1.0 * size.height * divisor - rows[1]};
  return [=](const Bounds& box) -> Sight {
    if (box.min[0] > box.max[0]) return {Sight::Part::none};
    if (!std::isfinite(glm::distance(vector_of(box.min), vector_of(box.max)))) return {Sight::Part::some};
    Sight sight{Sight::Part::all, 1 / camera.pixel_length(size, std::max(span_of(depth, box).first, camera.near()))};
    for (const glm::dvec4& side : sides) {
      const auto [least, greatest] = span_of(side, box);
      if (greatest < 0) return {Sight::Part::none};
      if (least < 0) sight.part = Sight::Part::some;
    }
    return sight;
  };
}

}  // namespace cloudsieve
