#pragma once

#include <glm/mat3x3.hpp>
#include <optional>

#include "document/camera.hpp"
#include "steps/step.hpp"

namespace cloudsieve {

/// The geometry of a crop, a rotated box or a slab.
struct Shape {
  enum class Kind : std::uint8_t { crop, box, slab };

  Kind kind = Kind::crop;
  glm::dvec3 centre{0};
  glm::dvec3 size{0};  ///< Along its own axes. A slab has only the second, its thickness.
  glm::dmat3 axes{1};  ///< The columns. A slab's second is its normal, and its first is level.

  /// That of a step of this kind.
  static Shape of(Kind kind, const Step& step, glm::dvec3 zenith);

  /// Of a box, in degrees, about z, y and x.
  [[nodiscard]] glm::dvec3 angles() const;
  void set_angles(glm::dvec3 degrees);
  void turn(glm::dvec3 axis, double degrees);
  /// From -1 to 1 along each of its axes.
  [[nodiscard]] glm::dvec3 point(glm::dvec3 within) const { return centre + axes * (0.5 * size * within); }
  /// As its step takes it.
  [[nodiscard]] std::string argument() const;
};

/// How far a box reaches along a direction from a point, backwards and forwards.
std::array<double, 2> reach_along(const Bounds& bounds, glm::dvec3 from, glm::dvec3 direction);

/// A power of ten from a tenth of `length` up to it, for rounding what is dragged.
double grain_for(double length);

}  // namespace cloudsieve
