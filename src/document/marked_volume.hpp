#pragma once

#include <string>

#include "pipeline/volume.hpp"

namespace cloudsieve {

inline constexpr std::size_t max_volumes = 200;

/// A volume that the user has marked on a layer. Its outline is of the points as they are drawn.
struct MarkedVolume {
  std::string name;
  VolumeSpec spec;
  std::size_t base_layer = 0;  ///< Its id, for Base::surface.

  bool operator==(const MarkedVolume&) const = default;
};

}  // namespace cloudsieve
