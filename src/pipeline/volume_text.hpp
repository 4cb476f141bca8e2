#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pipeline/volume.hpp"

namespace cloudsieve {

/// Symbols such as "m", "m²" and "m³", or "m²·ftUS" where z has its own unit. They are empty where it is not known.
struct VolumeUnits {
  explicit VolumeUnits(const CoordinateSystem& crs);

  std::string length;
  std::string height;
  std::string area;
  std::string volume;
  std::optional<double> cubic_metres;  ///< In one unit of volume.
};

/// For people: five digits or so, with commas, and then the unit if there is one.
std::string quantity_text(double amount, std::string_view unit);

/// "rim", the level, or the name of the surface that is the base.
std::string base_text(const VolumeSpec& spec, const std::string& surface);

inline constexpr std::string_view volume_csv_header =
    "name,cloud,base,cell,above,below,net,area,area_unmatched,horizontal_unit,vertical_unit\n";
std::string volume_csv_row(const Volume& volume, std::string_view name, std::string_view cloud, std::string_view base);

}  // namespace cloudsieve
