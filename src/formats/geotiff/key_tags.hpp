#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/coordinate_system.hpp"

namespace cloudsieve::formats {

/// The contents of the three TIFF tags that state a coordinate system. Those that are empty are left out.
struct KeyTags {
  std::vector<std::uint16_t> directory;
  std::vector<double> numbers;
  std::string texts;
};

/// Adds a warning if keys cannot state the system, or only in a form that few programs read.
KeyTags key_tags(const CoordinateSystem& crs, std::vector<std::string>& warnings);

}  // namespace cloudsieve::formats
