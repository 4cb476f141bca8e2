#pragma once

#include <functional>
#include <string>

#include "core/progress.hpp"

namespace cloudsieve {

/// Long work that makes VBOs or moves their points, and so must be done on OpenGL's thread. It runs between two frames.
/// Its Progress draws further ones, in which nothing but the camera and Cancel answers.
struct Foreground {
  struct Work {
    std::string title;
    std::function<void(const Progress&)> run;
    bool moves_points = true;  ///< Those that are shown, so that the last picture must stand until it is done.
  };

  Work work;  ///< What is asked for or under way.
  bool is_running = false;
  bool is_cancelled = false;
  double progress = 0;
};

}  // namespace cloudsieve
