#pragma once

#include "compute/spatial/point_set.hpp"

namespace cloudsieve {

/// Moves a set between the host's memory and a GPU's. `gpu` does the copying, and may be `to`. The set can then be
/// searched on `to`, but no longer gathers from its cloud or scatters to it.
void move_to(PointSet& set, Device& to, Device& gpu);

}  // namespace cloudsieve
