#pragma once

#include "viewer/workspace.hpp"

namespace cloudsieve {

/// Moves the camera with the mouse: left to orbit, right, middle or Shift to pan, and the wheel to zoom to the cursor.
class Navigation {
 public:
  void update(Workspace& workspace, const Renderer& renderer);

 private:
  enum class Drag : std::uint8_t { none, orbit, pan };
  Drag drag_ = Drag::none;
  double grabbed_ahead_ = 0;  ///< How far beyond the target the point being panned lies.
};

}  // namespace cloudsieve
