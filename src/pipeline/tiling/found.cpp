// A tile's bytes are the number of its parts, the parts, and for each part its ranks and values, a field at a time.
#include "pipeline/tiling/found.hpp"

#include <cstring>

#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "formats/bytes.hpp"

namespace cloudsieve::tiling {

struct Found::Part {
  std::uint32_t slice;
  std::uint32_t size;
  std::uint64_t offset;
};

void Found::put(std::size_t tile, std::span<const TileRows> own, std::span<const std::uint32_t> ranks,
                std::span<const Column> columns) const {
  std::vector<Part> parts;
  std::uint64_t size = sizeof(std::uint64_t) + own.size() * sizeof(Part);
  for (const auto& [slice, rows] : own) {
    parts.push_back({slice, static_cast<std::uint32_t>(rows.size()), size});
    size += rows.size() * (sizeof(std::uint32_t) + formats::bytes_per_point(fields_));
  }
  auto bytes = large_zeros<std::string>(size);
  formats::store<std::uint64_t>(bytes.data(), parts.size());
  parallel_for(own.size(), [&](std::size_t i) {
    formats::store(&bytes[sizeof(std::uint64_t) + i * sizeof(Part)], parts[i]);
    char* next = &bytes[parts[i].offset];
    for (const std::uint32_t row : own[i].rows) formats::store(std::exchange(next, next + sizeof row), ranks[row]);
    for (const Column& column : columns)
      formats::pack_rows(column, own[i].rows,
                         std::exchange(next, next + parts[i].size * size_of(column.field.encoding.type)));
  });
  scratch_.put(fmt::format("{}.{}", name_, tile), std::move(bytes));
}

ScratchSpace::Entry Found::open(std::size_t tile) const { return scratch_.open(fmt::format("{}.{}", name_, tile)); }

std::vector<Found::Part> Found::parts_of(const ScratchSpace::Entry& tile) {
  return tile.read<Part>(sizeof(std::uint64_t), tile.read<std::uint64_t>(0, 1)[0]);
}

std::vector<Column> Found::values_of(const ScratchSpace::Entry& tile, const Part& part, std::size_t first,
                                     std::size_t count) const {
  std::vector<Column> columns;
  std::uint64_t offset = part.offset + part.size * sizeof(std::uint32_t);
  for (const Field& field : fields_) {
    const std::size_t width = size_of(field.encoding.type);
    tile.read_into(columns.emplace_back(field, count).data(), offset + first * width, count * width);
    offset += part.size * width;
  }
  return columns;
}

std::vector<Column> Found::of_slice(const Spill& spill, std::uint32_t slice, std::span<const Tile> tiles,
                                    const AmendFor& amend_for) const {
  constexpr std::size_t run = 1 << 17;
  const SpilledSlice& spilled = spill.slices()[slice];
  std::vector<Column> columns = formats::make_table(fields_, spilled.size).columns;
  for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
    if (!tiles[tile].own.touches(spilled.box)) continue;
    const ScratchSpace::Entry entry = open(tile);
    const std::vector<Part> parts = parts_of(entry);
    const auto part = std::ranges::find(parts, slice, &Part::slice);
    if (part == parts.end()) continue;
    const Amend amend = amend_for ? amend_for(tile) : nullptr;
    parallel_for((part->size + run - 1) / run, [&](std::size_t index) {
      const std::size_t first = index * run;
      const auto ranks =
          entry.read<std::uint32_t>(part->offset + first * sizeof(std::uint32_t), std::min(run, part->size - first));
      std::vector<Column> values = values_of(entry, *part, first, ranks.size());
      if (amend) amend(values);
      for (std::size_t i = 0; i < columns.size(); ++i) formats::unpack_rows(values[i].data(), ranks, columns[i]);
    });
  }
  return columns;
}

Scan Found::scan(std::size_t tiles) const {
  return [this, tiles](const std::function<void(Piece)>& visit) {
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      const ScratchSpace::Entry entry = open(tile);
      const std::vector<Part> parts = parts_of(entry);
      parallel_for(parts.size(), [&](std::size_t i) { visit(values_of(entry, parts[i], 0, parts[i].size)); });
    }
  };
}

}  // namespace cloudsieve::tiling
