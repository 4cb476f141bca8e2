#pragma once

#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// Draws an outline, freehand or corner by corner, and makes a step of it.
class Lasso {
 public:
  /// `can_start` is whether the mouse is over the picture.
  void update(Workspace& workspace, bool can_start);
  void draw(const Workspace& workspace) const;

 private:
  void finish(Workspace& workspace);

  std::vector<glm::dvec2> corners_;  ///< In pixels.
  bool is_held_ = false;
  bool is_freehand_ = false;
};

}  // namespace cloudsieve
