#pragma once

#include "viewer/app/layer_editor.hpp"
#include "viewer/tools/handle.hpp"
#include "viewer/tools/shape.hpp"

namespace cloudsieve {

/// The look as it is drawn. While a shape is being placed, the points that it cuts away are a ghost to
/// place it by, and its outline stands in for the box.
Look look_for_editing(Look look, const LayerEditor& editor);

/// The outline of the selected crop, box or slab, and the handles that move, size and turn it.
class ShapeHandles {
 public:
  /// Returns whether the left button is theirs. `can_grab` is whether the mouse is free to take one.
  bool update(const LayerEditor& editor, bool can_grab);
  void draw(const LayerEditor& editor) const;

 private:
  std::optional<Grip> grip_;
  Shape taken_;  ///< As it was when the handle was taken.
  std::string hovered_;
};

}  // namespace cloudsieve
