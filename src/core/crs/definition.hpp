#pragma once

#include <optional>
#include <string>

#include "core/coordinate_system.hpp"

namespace cloudsieve {

struct CoordinateSystem::Definition {
  std::string name;
  std::string wkt;
  std::optional<unsigned> epsg;
  std::optional<Unit> horizontal_unit;
  std::optional<Unit> vertical_unit;
  bool is_understood = false;

  bool operator==(const Definition&) const = default;
};

}  // namespace cloudsieve
