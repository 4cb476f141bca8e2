#include "formats/origin.hpp"

#include <cmath>

namespace cloudsieve::formats {

const Origin& origin_of(const Table& table) {
  static const Origin none;
  const auto* origin = std::any_cast<Origin>(&table.origin);
  return origin != nullptr ? *origin : none;
}

bool header_foretells_position(const Table& table) {
  return !origin_of(table).merged && (!std::isnan(table.moved[0][0]) || table.crs.horizontal_unit().has_value());
}

}  // namespace cloudsieve::formats
