#pragma once

#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

/// Draws one step's card, and makes the user's edit to `steps`. A bad typed value becomes the notice.
void step_card(const LayerEditor& editor, std::size_t index, std::vector<Step>& steps);

}  // namespace cloudsieve
