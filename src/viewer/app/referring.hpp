#pragma once

// Choosing what a layer is compared with.

#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

/// The layer that the editor's steps end up with as their reference, or null if that is a file or there is none.
Layer* reference_layer(const LayerEditor& editor);
/// The layer that the editor's would most likely be compared with, or null.
Layer* likely_reference(const LayerEditor& editor);
/// Makes `other` the reference at the end of the stack, by one more step unless it is that already.
void refer_to(const LayerEditor& editor, const Layer& other);

/// Adds a step that names a reference: the likely layer, or else files that the user is asked for. `then` runs once it
/// is there, which may be never.
void add_reference(const LayerEditor& editor, std::function<void(const LayerEditor&)> then = {});
/// Adds a step that compares, and a reference before it if there is none.
void add_comparing_step(const LayerEditor& editor, const Step& step, const Plan& plan);

}  // namespace cloudsieve
