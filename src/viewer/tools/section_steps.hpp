#pragma once

// Between the slabs and boxes among a layer's steps, and the sections that the user sees.

#include "core/section.hpp"
#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

/// Adds a box, or for a level section a slab, that keeps the layer's points in it.
void keep_only(const LayerEditor& editor, const Section& section);

/// The slabs, boxes and crops that limit the points which reach the step at `index`, as a lasso's argument lists them.
/// Empty if there are none.
std::string slabs_before(const LayerEditor& editor, std::size_t index);

}  // namespace cloudsieve
