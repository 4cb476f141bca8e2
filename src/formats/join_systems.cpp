#include "formats/join_systems.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/crs/systems.hpp"

namespace cloudsieve::formats {

std::size_t join_systems(Table& table) {
  const std::vector<Part>& parts = table.parts;
  auto leader = std::ranges::find_if(parts, [](const Part& part) { return !part.crs.name().empty(); });
  if (leader == parts.end()) leader = parts.begin();
  // Units alone are claimed only if every file has them.
  const auto is_alike = [&](const Part& part) { return part.crs == leader->crs; };
  if (!leader->crs.name().empty() || std::ranges::all_of(parts, is_alike)) table.crs = leader->crs;

  // Two files can each agree with a third that has no vertical part, and not with each other.
  std::vector<const Part*> distinct{&*leader};
  bool differ = false;
  for (const Part& part : parts) {
    if (std::ranges::any_of(distinct, [&](const Part* other) { return other->crs == part.crs; })) continue;
    const auto rival = std::ranges::find_if(distinct, [&](const Part* other) { return !agree(other->crs, part.crs); });
    if (rival != distinct.end()) {
      differ = true;
      table.warnings.push_back(fmt::format(
          "the coordinate systems differ: {} is in {}, but {} is in {}; --reproject moves each file from its own "
          "system into one",
          (*rival)->name, in_words((*rival)->crs), part.name, in_words(part.crs)));
    }
    distinct.push_back(&part);
  }
  if (differ) {
    std::vector<CoordinateSystem> of_files(parts.size());
    std::ranges::transform(parts, of_files.begin(), &Part::crs);
    table.crs = with_files(leader->crs, std::move(of_files));
  }
  return leader - parts.begin();
}

}  // namespace cloudsieve::formats
