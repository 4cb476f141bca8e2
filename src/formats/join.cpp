#include "formats/join.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/join_systems.hpp"
#include "formats/merge.hpp"
#include "formats/reader.hpp"

namespace cloudsieve::formats {
namespace {

/// Of all formats, only the header of LAS still applies.
Origin common_origin(const std::vector<Table>& parts, const Table& leader) {
  Origin origin = origin_of(leader);
  origin.merged = true;
  if (origin.format != nullptr && !origin.format->quantised) origin.format = nullptr;
  for (const Table& part : parts) {
    const Origin& other = origin_of(part);
    if (&part == &leader) continue;

    origin.left_out.insert(origin.left_out.end(), other.left_out.begin(), other.left_out.end());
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
    table.parts.push_back({file.name, std::exchange(first, first + file.size), file.size, file.crs});
  table.name = name_of_files(files[0].name, files.size());
  table.origin = common_origin(files, files[join_systems(table)]);
  return table;
}

}  // namespace cloudsieve::formats
