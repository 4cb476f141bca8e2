#pragma once

#include <chrono>
#include <string>

#include "cloud/error.hpp"
#include "render/renderer.hpp"
#include "scene/history.hpp"

namespace cloudsieve {

/// A line over the picture. A problem stays until it is dismissed; news fades.
struct Notice {
  std::string text;
  bool is_problem = false;
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

enum class Saved : std::uint8_t { points, recipe };

/// What the window shows, and the panel and the mouse edit.
struct Workspace {
  Scene& scene;
  History history{scene};
  Camera camera;
  Look look;
  Size size;  ///< Of the picture, in pixels.
  std::string device_name;
  double frame_milliseconds = 0;
  Notice notice;
  std::optional<Saved> wants_to_save;
  std::string command;                ///< The command line that filters these files, less its steps.
  std::optional<Camera> destination;  ///< Where the camera is flying to.

  /// Runs something that the user asked for. If it fails, the window says why and carries on.
  template <class Action>
  void attempt(const Action& action) {
    try {
      action();
    } catch (const Error& error) {
      notice = {error.what(), true};
    }
  }

  /// Frames the kept points, or the whole cloud while none is kept.
  void fit() { camera.fit(scene.numbers().bounds.value_or(scene.footprint().bounds.value_or(Bounds{})), size); }
  /// To where single points can be told apart.
  void fly_to(glm::dvec3 point) {
    destination = camera;
    destination->target = point;
    if (scene.footprint().spacing > 0)
      destination->distance = std::min(camera.distance, 150 * scene.footprint().spacing);
  }
  void look_from(View view) {
    camera.look(view);
    fit();
  }
};

}  // namespace cloudsieve
