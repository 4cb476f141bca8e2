#pragma once

// Ways to tell layers apart in one picture.

#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

bool are_all_tinted(const Layers& layers);
/// Gives each layer a colour of its own, while there are enough. If all have one already, it takes them off.
void toggle_tints(const Layers& layers);

/// Shows one layer at a time, of those that were shown when the flipping began.
class LayerFlip {
 public:
  /// Shows only the next of them, and makes it the current one. With fewer than two, it goes through all the layers.
  void next(const Layers& layers, Focus& focus);
  /// Shows them together again.
  void stop(const Layers& layers);
  [[nodiscard]] bool is_on(const Layers& layers) const;

 private:
  std::vector<std::size_t> ids_;
};

}  // namespace cloudsieve
