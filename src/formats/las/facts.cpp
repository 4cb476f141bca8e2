#include "formats/las/facts.hpp"

#include "formats/las/header.hpp"
#include "formats/origin.hpp"

namespace cloudsieve::formats {

std::optional<LasFacts> las_facts(const Table& table) {
  const Origin& origin = origin_of(table);
  const auto* header = std::any_cast<las::Header>(&origin.details);
  if (header == nullptr || origin.merged) return std::nullopt;
  return LasFacts{.major_version = header->get(las::at::version_major),
                  .minor_version = header->get(las::at::version_minor),
                  .point_format = header->point_format(),
                  .is_compressed = (header->get(las::at::point_format) & las::compressed_bit) != 0,
                  .scale = header->get(las::at::scale),
                  .offset = header->get(las::at::offset)};
}

}  // namespace cloudsieve::formats
