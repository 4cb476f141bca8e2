#include "formats/join.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/merge.hpp"
#include "formats/reader.hpp"

namespace cloudsieve::formats {
namespace {

bool same_system(const CoordinateSystem& a, const CoordinateSystem& b) {
  return a.epsg != 0 && b.epsg != 0 ? a.epsg == b.epsg : a.name == b.name;
}

/// That of the first file with a coordinate system. Of all formats, only the header of LAS still applies.
Origin common_origin(const std::vector<Table>& parts, std::vector<std::string>& warnings) {
  auto leader = std::ranges::find_if(parts, [](const Table& part) { return !part.crs.empty(); });
  if (leader == parts.end()) leader = parts.begin();
  Origin origin = origin_of(*leader);
  origin.merged = true;
  if (origin.format != nullptr && !origin.format->quantised) origin.format = nullptr;
  for (const Table& part : parts) {
    const Origin& other = origin_of(part);
    if (&part == &*leader) continue;

    origin.left_out.insert(origin.left_out.end(), other.left_out.begin(), other.left_out.end());
    if (!part.crs.empty() && !same_system(origin.crs, other.crs)) {
      warnings.push_back(
          fmt::format("the coordinate systems differ, and nothing was reprojected: {} is in {}, but {} is in {}",
                      leader->name, excerpt(leader->crs), part.name, excerpt(part.crs)));
    }
  }
  return origin;
}

}  // namespace

std::string name_of_files(const std::string& first, std::size_t count) {
  return count == 1 ? first : fmt::format("{} and {} more", first, count - 1);
}

Table join_files(std::vector<Table>& files) {
  if (files.size() == 1) return std::move(files[0]);
  Table table = merge(files);
  std::size_t first = 0;
  for (const Table& file : files)
    table.parts.push_back({file.name, std::exchange(first, first + file.size), file.size});
  table.name = name_of_files(files[0].name, files.size());
  table.origin = common_origin(files, table.warnings);
  table.crs = origin_of(table).crs.name;
  return table;
}

}  // namespace cloudsieve::formats
