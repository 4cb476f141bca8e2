#pragma once

#include "viewer/app/layer_editor.hpp"
#include "viewer/tools/tracing.hpp"

namespace cloudsieve {

/// Draws an outline, freehand or corner by corner, and makes a step of it.
class Lasso {
 public:
  /// `can_start` is whether the mouse is over the picture.
  void update(const LayerEditor& editor, bool can_start);
  void draw(const LayerEditor& editor) const;

 private:
  Tracing tracing_;
};

}  // namespace cloudsieve
