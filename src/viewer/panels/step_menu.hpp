#pragma once

#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

/// The contents of Add step's menu: the steps in their groups, and a threshold on each field.
void step_menu(const LayerEditor& editor);

}  // namespace cloudsieve
