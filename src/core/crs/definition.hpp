#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/coordinate_system.hpp"

namespace cloudsieve {

struct CoordinateSystem::Definition {
  std::string name;
  std::string wkt;
  std::optional<unsigned> stated_epsg;
  std::optional<Unit> horizontal_unit;
  std::optional<Unit> vertical_unit;
  std::optional<Unit> height_unit;  ///< The vertical unit, or where none is stated the likely one.
  bool is_understood = false;
  /// Where files that were read as one disagree, the system of each. The rest then describes the first to state one.
  std::vector<CoordinateSystem> of_files;

  bool operator==(const Definition&) const = default;
};

}  // namespace cloudsieve
