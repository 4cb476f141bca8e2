#pragma once

#include "document/layer.hpp"
#include "formats/sequence.hpp"

namespace cloudsieve {

/// The layer's frames, each with its trail. Those that it shows together are the chosen ones, or else all are.
Sequence sequence_of(const SavedLayer& layer, const Progress& progress = {});
/// All of an open layer's. It reads nothing again.
Sequence sequence_of(const Layer& layer);

/// Fixes an automatic range of colours where it now is, so that a value has one colour in every frame. That of the
/// field `frame` stays automatic, since it tells a trail's frames apart.
void hold_colour_range(Pipeline& pipeline);

}  // namespace cloudsieve
