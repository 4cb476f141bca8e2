#include "formats/join_systems.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/crs/systems.hpp"
#include "formats/reader.hpp"

namespace cloudsieve::formats {

std::size_t join_systems(Table& table) {
  auto leader = std::ranges::find_if(table.parts, [](const Part& part) { return !part.crs.name().empty(); });
  if (leader == table.parts.end()) leader = table.parts.begin();
  table.crs = leader->crs;
  for (const Part& part : table.parts) {
    if (agree(table.crs, part.crs)) continue;
    table.warnings.push_back(
        fmt::format("the coordinate systems differ, and nothing was reprojected: {} is in {}, but {} is in {}",
                    leader->name, excerpt(table.crs.name()), part.name, excerpt(part.crs.name())));
  }
  return leader - table.parts.begin();
}

}  // namespace cloudsieve::formats
