#include "core/section.hpp"

#include <cmath>

#include "core/error.hpp"

namespace cloudsieve {

double Section::length() const { return std::hypot(to[0] - from[0], to[1] - from[1]); }

Matrix Section::frame() const {
  if (level) return {identity[0], identity[1], {0, 0, 1, -*level}};
  const double x = (to[0] - from[0]) / length();
  const double y = (to[1] - from[1]) / length();
  return {{{x, y, 0, -(x * from[0] + y * from[1])}, identity[2], {-y, x, 0, y * from[0] - x * from[1]}}};
}

std::array<Band, 2> Section::bands(const Matrix& placement) const {
  Matrix rows = frame() * placement;
  rows[0][3] -= length() / 2;
  constexpr Band everywhere{{}, 1};
  return {Band{rows[2], thickness / 2}, level ? everywhere : Band{rows[0], length() / 2}};
}

Section Section::stepped(double distance) const {
  if (level) return {from, to, thickness, *level + distance};
  const double x = distance * frame()[2][0];
  const double y = distance * frame()[2][1];
  return {{from[0] + x, from[1] + y}, {to[0] + x, to[1] + y}, thickness};
}

Section Section::turned(double degrees) const {
  const Matrix turn = rotation(2, degrees);
  Section section = *this;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const double middle = (from[axis] + to[axis]) / 2;
    const double half = (turn[axis][0] * (to[0] - from[0]) + turn[axis][1] * (to[1] - from[1])) / 2;
    section.from[axis] = middle - half;
    section.to[axis] = middle + half;
  }
  return section;
}

void Section::check() const {
  if (!(thickness > 0)) throw UsageError("a section's thickness must be above 0");
  if (!level && !std::isnormal(length())) throw UsageError("a section's ends must be apart");
}

}  // namespace cloudsieve
