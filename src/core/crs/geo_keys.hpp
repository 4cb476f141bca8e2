#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/coordinate_system.hpp"

namespace cloudsieve {

/// The keys of GeoTIFF (OGC 19-008r4), by their numbers.
struct GeoKeys {
  std::map<std::uint16_t, std::uint16_t> codes;
  std::map<std::uint16_t, std::vector<double>> numbers;  ///< All finite.
  std::map<std::uint16_t, std::string> texts;

  auto operator<=>(const GeoKeys&) const = default;
};

CoordinateSystem from_geo_keys(const GeoKeys& keys);

/// Nothing if keys cannot express the system.
std::optional<GeoKeys> to_geo_keys(const CoordinateSystem& crs);

}  // namespace cloudsieve
