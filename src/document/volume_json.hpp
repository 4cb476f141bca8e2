#pragma once

// A layer's "volumes" in a session.

#include <span>
#include <vector>

#include "document/layer.hpp"
#include "steps/json.hpp"

namespace cloudsieve {

std::vector<MarkedVolume> volumes_in(const Json& list);
Json volumes_json(std::span<const MarkedVolume> volumes);
/// For layers whose ids are their places. Throws unless each base is another of them.
void check_volume_bases(std::span<const SavedLayer> layers);

}  // namespace cloudsieve
