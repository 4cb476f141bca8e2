#pragma once

#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

std::vector<Reading> readings_of(const ClusterBox& box, const Layer& layer);

/// The button that keeps only this cluster, by a threshold at the end of the steps, or takes that away again.
void isolate_button(const LayerEditor& editor, const ClusterBox& box);

}  // namespace cloudsieve
