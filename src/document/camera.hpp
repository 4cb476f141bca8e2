#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>

#include "core/bounds.hpp"

namespace cloudsieve {

/// Pixels. Image coordinates run right and up from the lower left corner.
struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

inline glm::dvec3 vector_of(const std::array<double, 3>& point) { return {point[0], point[1], point[2]}; }

/// `sensor` looks from where a frame was taken, which takes a layer to tell. To Camera::look() it is `iso`.
enum class View : std::uint8_t { iso, top, front, side, sensor };

/// The axis that points at the sky.
enum class Up : std::uint8_t { z, y, x, minus_z, minus_y, minus_x };

/// Looks at a target from a distance. Everything is double, in the file's coordinates.
struct Camera {
  /// tan(half the vertical field of view)
  static constexpr double half_height = 0.3;

  glm::dvec3 target{0};
  double distance = 1;
  double heading = 0;  ///< Radians anticlockwise; with z up, from looking along +y.
  double tilt = 0;     ///< Radians down from level.
  bool perspective = true;
  /// How far the cloud reaches from the target towards the viewer. The renderer sets it.
  double clearance = 0;
  Up up_axis = Up::z;

  bool operator==(const Camera&) const = default;

  [[nodiscard]] glm::dvec3 zenith() const;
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
  /// The pixel that a point falls on, unless it is behind the eye.
  [[nodiscard]] std::optional<glm::dvec2> project(Size size, glm::dvec3 point) const;
  /// The pixels of the ends of the part of a line that is in the image or near it, if any is.
  [[nodiscard]] std::optional<std::array<glm::dvec2, 2>> project(Size size, glm::dvec3 from, glm::dvec3 to) const;
  /// What a pixel shows at `ahead` beyond the target.
  [[nodiscard]] glm::dvec3 unproject(Size size, glm::dvec2 pixel, double ahead) const;

  /// Top, front and side are drawn without perspective.
  void look(View view);
  /// Keeps the direction, and moves so that the box fills the image.
  void fit(const Bounds& bounds, Size size);
  void orbit(double heading_change, double tilt_change);
  /// The pivot stays on its pixel.
  void orbit(glm::dvec3 pivot, double heading_change, double tilt_change);
  /// Looks along a direction, keeping the target.
  void aim(glm::dvec3 direction);
  /// Moves what lies `ahead` of the target by so many pixels.
  void pan(Size size, glm::dvec2 pixels, double ahead);
  /// Multiplies the distance to `point`, which stays on its pixel.
  void zoom(glm::dvec3 point, double factor);
};

}  // namespace cloudsieve
