#include "viewer/app/profile_view.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "core/affine_inverse.hpp"
#include "render/slice.hpp"
#include "viewer/tools/shape.hpp"

namespace cloudsieve {
namespace {

/// The share of the width or the height that what is fitted takes.
constexpr double fill = 0.92;

glm::dvec3 moved_by(const Matrix& matrix, glm::dvec3 point) {
  const std::array values{point.x, point.y, point.z};
  return {row_times(matrix[0], values), row_times(matrix[1], values), row_times(matrix[2], values)};
}

}  // namespace

Chart ProfileView::chart() const {
  const glm::dvec2 pixel = span / viewport.size.width * glm::dvec2(1, 1 / stretch);
  return {viewport, centre - 0.5 * pixel * glm::dvec2(viewport.size.width, viewport.size.height), pixel};
}

Camera ProfileView::camera(const Section& section, Up up) const {
  const auto along = section.frame()[0];
  return {.target = position_at(section, up, {centre, 0}),
          .distance = chart().pixel.x * viewport.size.height / (2 * Camera::half_height),
          .heading = std::atan2(along[1], along[0]),
          .tilt = section.level ? std::numbers::pi / 2 : 0,
          .perspective = false,
          .up_axis = up};
}

void ProfileView::fit(glm::dvec2 low, glm::dvec2 high, double headroom) {
  const double height = std::max(viewport.size.height - headroom, 0.5 * viewport.size.height);
  const double needed = std::max(high.x - low.x, (high.y - low.y) * stretch * viewport.size.width / height) / fill;
  if (std::isnormal(needed)) span = needed;
  centre = 0.5 * (low + high);
  centre.y += 0.5 * (viewport.size.height - height) * chart().pixel.y;
}

void ProfileView::keep_in_sight(double low, double high, double headroom) {
  const double pixel = chart().pixel.y;
  const double half = 0.5 * fill * viewport.size.height * pixel;
  // These centres put the highest point at the top, and the lowest at the bottom.
  const auto [least, most] = std::minmax({high - half + headroom * pixel, low + half});
  centre.y = std::clamp(centre.y, least, most);
}

void ProfileView::zoom(glm::dvec2 place, double factor) {
  // Doubles could not tell the axes' marks apart at a finer scale.
  const double least = 1e-9 * std::max(glm::length(centre), 1e-12);
  factor = std::clamp(span * factor, least, std::max(1e15, least)) / span;
  centre = place + (centre - place) * factor;
  span *= factor;
}

glm::dvec3 place_in(const Section& section, Up up, glm::dvec3 position) {
  return moved_by(section.frame(), position * section_axes(up));
}

glm::dvec3 position_at(const Section& section, Up up, glm::dvec3 place) {
  return section_axes(up) * moved_by(affine_inverse(section.frame()).value_or(identity), place);
}

double rounded_to(double value, double precision) {
  const double grain = grain_for(precision);
  const double parts = std::round(1 / grain);
  return (grain < 1 ? std::round(value * parts) / parts : std::round(value / grain) * grain) + 0.0;
}

Section tidied(Section section) {
  const double precision = std::min(section.thickness, section.length()) / 1000;
  for (double& value : section.from) value = rounded_to(value, precision);
  for (double& value : section.to) value = rounded_to(value, precision);
  if (section.level) section.level = rounded_to(*section.level, precision);
  return section;
}

}  // namespace cloudsieve
