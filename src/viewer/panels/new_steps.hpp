#pragma once

#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

/// Adds a step of this kind, with an argument that shows what it does to this cloud.
void add_new_step(const LayerEditor& editor, std::string_view name);

/// Why the fields that reach the end of the stack are not enough for this kind of step.
std::optional<std::string> obstacle_to_adding(Pipeline& pipeline, const StepKind& kind);

}  // namespace cloudsieve
