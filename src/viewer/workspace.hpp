#pragma once

#include <chrono>
#include <string>

#include "cloud/error.hpp"
#include "render/renderer.hpp"

namespace cloudsieve {

/// A line over the picture. A problem stays until it is dismissed; news fades.
struct Notice {
  std::string text;
  bool is_problem = false;
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

/// What the window shows, and the panel and the mouse edit.
struct Workspace {
  Scene& scene;
  Camera camera;
  Look look;
  Size size;  ///< Of the picture, in pixels.
  std::string device_name;
  double frame_milliseconds = 0;
  Notice notice;
  bool wants_save = false;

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
  void look_from(View view) {
    camera.look(view);
    fit();
  }
};

}  // namespace cloudsieve
