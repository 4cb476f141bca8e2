#pragma once

#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

/// Adds a step of this kind, with an argument that shows what it does to this cloud.
void add_new_step(const LayerEditor& editor, std::string_view name);

/// The contents of the popup that offers a threshold on each field, and every other step.
void new_step_menu(const LayerEditor& editor);

}  // namespace cloudsieve
