#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "cloud/bounds.hpp"

namespace cloudsieve {

/// Pixels. Image coordinates run right and up from the lower left corner.
struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

enum class View : std::uint8_t { iso, top, front, side };

/// Looks at a target from a distance, with z up. Everything is double, in the file's coordinates.
struct Camera {
  /// tan(half the vertical field of view)
  static constexpr double half_height = 0.3;

  glm::dvec3 target{0};
  double distance = 1;
  double heading = 0;  ///< Radians anticlockwise from looking along +y.
  double tilt = 0;     ///< Radians down from level.
  bool perspective = true;
  /// How far the cloud reaches from the target towards the viewer. The renderer sets it.
  double clearance = 0;

  bool operator==(const Camera&) const = default;

  [[nodiscard]] glm::dvec3 forward() const;
  [[nodiscard]] glm::dvec3 right() const;
  [[nodiscard]] glm::dvec3 up() const;
  /// Depths are measured from a plane through the eye, or without perspective from one behind the whole cloud.
  [[nodiscard]] double target_depth() const { return perspective ? distance : distance + clearance; }
  [[nodiscard]] double near() const { return 1e-4 * distance; }
  /// The length that a pixel spans at `depth`.
  [[nodiscard]] double pixel_length(Size size, double depth) const;

  /// Rows for x, y and depth over (position - origin, 1). In perspective, x and y are then divided by the depth.
  [[nodiscard]] std::array<glm::dvec4, 3> rows(Size size, glm::dvec3 origin) const;
  /// What a pixel shows at `ahead` beyond the target.
  [[nodiscard]] glm::dvec3 unproject(Size size, glm::dvec2 pixel, double ahead) const;

  /// Top, front and side are drawn without perspective.
  void look(View view);
  /// Keeps the direction, and moves so that the box fills the image.
  void fit(const Bounds& bounds, Size size);
  void orbit(double heading_change, double tilt_change);
  /// Moves what lies `ahead` of the target by so many pixels.
  void pan(Size size, glm::dvec2 pixels, double ahead);
  /// Multiplies the distance to `point`, which stays on its pixel.
  void zoom(glm::dvec3 point, double factor);
};

}  // namespace cloudsieve
