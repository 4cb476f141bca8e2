#include "formats/copc/index.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <utility>
#include "core/parallel.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats::copc {
namespace {

using las::Header;
namespace at = las::at;

constexpr int deepest_level = 31;

/// The nodes that have points, by their offsets.
std::optional<std::map<std::uint64_t, Entry>> read_nodes(const InputFile& file, const Info& info) {
  std::map<std::uint64_t, Entry> nodes;
  std::set<std::uint64_t> seen;
  std::uint64_t bytes = 0;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> pages{{info.root_page_offset, info.root_page_bytes}};
  while (!pages.empty()) {
    for (const auto& [offset, size] : pages) {
      if (size > file.size_from(offset) || !seen.insert(offset).second) return std::nullopt;
      if (bytes += size; bytes > max_metadata_bytes) return std::nullopt;
    }
    std::vector<std::string> contents(pages.size());
    parallel_for(pages.size(), [&](std::size_t i) { contents[i] = file.read(pages[i].first, pages[i].second); });
    pages.clear();
    for (const std::string& page : contents) {
      for (std::size_t place = 0; place + sizeof(Entry) <= page.size(); place += sizeof(Entry)) {
        const auto entry = load<Entry>(&page[place]);
        if (entry.level < 0 || entry.level > deepest_level) return std::nullopt;
        if (entry.points == -1) pages.emplace_back(entry.offset, entry.bytes);
        if (entry.points > 0) nodes[entry.offset] = entry;
      }
    }
  }
  return nodes;
}

/// A step of the grid wider, since writers round the points after they have placed them.
Bounds box_of(const Entry& node, const Info& info, const Header& header) {
  const double side = std::ldexp(2 * info.half_side, -node.level);
  Bounds box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double start = info.centre[axis] - info.half_side + side * node.cell[axis];
    const double step = std::abs(header.get(at::scale)[axis]);
    box.min[axis] = start - step;
    box.max[axis] = start + side + step;
  }
  return box;
}

bool holds_the_points(const Info& info, const Header& header) {
  const Bounds cube = box_of({}, info, header);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!(header.get(at::bounds)[2 * axis] <= cube.max[axis] && header.get(at::bounds)[2 * axis + 1] >= cube.min[axis]))
      return false;
  }
  return std::isfinite(info.half_side);
}

}  // namespace

std::optional<std::vector<IndexedRun>> read_index(const InputFile& file, const Header& header,
                                                  std::span<const laz::Chunk> chunks) {
  const auto records = header.find(info_record);
  if (records.empty() || records[0]->data.size() < sizeof(Info)) return std::nullopt;
  const auto info = load<Info>(records[0]->data.data());
  const auto nodes = holds_the_points(info, header) ? read_nodes(file, info) : std::nullopt;
  if (!nodes) return std::nullopt;
  const double spacing = info.spacing > 0 ? info.spacing : info.half_side / 64;
  std::vector<IndexedRun> runs;
  for (const laz::Chunk& chunk : chunks) {
    if (chunk.points == 0) continue;
    const auto found = nodes->find(chunk.offset);
    if (found == nodes->end() || std::cmp_not_equal(found->second.points, chunk.points)) return std::nullopt;
    const Entry& node = found->second;
    runs.push_back({chunk.first, chunk.points, box_of(node, info, header), true, std::ldexp(spacing, -node.level)});
  }
  return runs;
}

}  // namespace cloudsieve::formats::copc
