#pragma once

// Knobs in the picture that the mouse drags through space.

#include <span>
#include <string>

#include "viewer/app/camera_rig.hpp"

namespace cloudsieve {

/// A direction closer than this to the line of sight, as a cosine, cannot be dragged along.
inline constexpr double end_on = 0.97;
/// Nor can a plane be dragged in whose normal is farther from it than this.
inline constexpr double edge_on = 0.1;

struct Handle {
  enum class Kind : std::uint8_t {
    face,   ///< Moves one face along `direction`.
    slide,  ///< Moves the whole along it.
    move,   ///< Moves the whole across it.
    turn,   ///< About it.
  };
  std::string name;
  Kind kind;
  glm::dvec3 place;
  glm::dvec3 direction;
  std::optional<int> axis;  ///< Whose colour it has. A face has one.
};

/// The handle that moves a whole over the ground, or across the picture where the ground is seen too flat.
Handle move_handle(glm::dvec3 place, const Camera& camera);

/// A handle, and where the mouse took it.
struct Grip {
  Handle handle;
  glm::dvec2 pixel;

  /// How far it has been dragged along its line or in its plane, and a length to round that to.
  [[nodiscard]] glm::dvec3 shift(const CameraRig& rig) const;
  [[nodiscard]] double grain(const CameraRig& rig) const;
  /// How far it has been dragged round `centre`.
  [[nodiscard]] double degrees(const CameraRig& rig, glm::dvec3 centre) const;
};

/// The handle under the mouse, whose cursor then says so.
std::optional<Grip> grip_at_cursor(std::span<const Handle> handles, const CameraRig& rig);
void draw_handles(std::span<const Handle> handles, const CameraRig& rig, std::string_view lit);

/// What the picture shows of a line in space.
void draw_line(const CameraRig& rig, glm::dvec3 from, glm::dvec3 to, ImU32 colour, float width = 1.5F);

}  // namespace cloudsieve
