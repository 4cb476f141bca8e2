#include <algorithm>
#include <numeric>

#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "pipeline/tiling/stored_slice.hpp"

namespace cloudsieve::tiling {

Spill::Stored::Stored(const Spill& spill, std::uint32_t slice)
    : format_(spill.format_),
      entry_(spill.scratch_.open(slice_name(format_, spill.slices_[slice].file, spill.slices_[slice].first))),
      blocks_(entry_.read<Block>(sizeof(std::uint64_t), entry_.read<std::uint64_t>(0, 1)[0])) {}

const Block& Spill::Stored::block_with(std::uint32_t place) const {
  return *(std::ranges::upper_bound(blocks_, place, {}, &Block::first) - 1);
}

std::vector<Column> Spill::Stored::read(const Block& block, std::size_t fields) const {
  std::vector<Column> columns;
  std::uint64_t offset = stored_start(blocks_.size()) + block.first * stored_width(format_);
  for (std::size_t i = 0; i <= fields; ++i) {
    Column& column = columns.emplace_back(i == 0 ? Field{"", {ScalarType::uint32}} : format_.fields[i - 1], block.size);
    const std::size_t bytes = block.size * size_of(column.field.encoding.type);
    entry_.read_into(column.data(), std::exchange(offset, offset + bytes), bytes);
  }
  return columns;
}

std::vector<double> values_of(const Column& column) {
  std::vector<std::uint32_t> rows(column.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<double> values(rows.size());
  formats::gather_values(column, rows, values.data());
  return values;
}

Spill::Spill(const ScratchSpace& scratch, SpillFormat format, std::size_t files)
    : scratch_(scratch), format_(std::move(format)) {
  for (std::size_t file = 0; file < files; ++file) {
    std::ranges::copy(scratch.get<SpilledSlice>(list_name(format_, file)), std::back_inserter(slices_));
    std::ranges::copy(scratch.get<Xy>(samples_name(format_, file)), std::back_inserter(samples_));
  }
}

std::uint32_t Spill::slice_from(std::size_t file, std::uint64_t first) const {
  const auto is_before = [&](const SpilledSlice& slice) {
    return slice.file < file || (slice.file == file && slice.first < first);
  };
  return std::ranges::partition_point(slices_, is_before) - slices_.begin();
}

std::vector<Spill::Picked> Spill::within(const Rectangle& rectangle) const {
  std::vector<Picked> picked;
  for (std::uint32_t slice = 0; slice < slices_.size(); ++slice) {
    if (rectangle.touches(slices_[slice].box)) picked.push_back({slice});
  }
  parallel_for(picked.size(), [&](std::size_t index) {
    std::vector<std::uint32_t>& places = picked[index].places;
    const Stored stored(*this, picked[index].slice);
    std::size_t most = 0;
    for (const Block& block : stored.blocks()) most += rectangle.touches(block.box) ? block.size : 0;
    places.reserve(most);
    for (const Block& block : stored.blocks()) {
      if (rectangle.holds(block.box)) {
        places.resize(places.size() + block.size);
        std::iota(places.end() - block.size, places.end(), block.first);
      } else if (rectangle.touches(block.box)) {
        const std::vector<Column> columns = stored.read(block, 2);
        const std::array xy{values_of(columns[1]), values_of(columns[2])};
        for (std::uint32_t i = 0; i < block.size; ++i) {
          if (rectangle.holds(Xy{xy[0][i], xy[1][i]})) places.push_back(block.first + i);
        }
      }
    }
  });
  std::erase_if(picked, [](const Picked& some) { return some.places.empty(); });
  return picked;
}

std::vector<Spill::Picked> Spill::picked(std::vector<PointId> points) {
  std::ranges::sort(points);
  points.erase(std::ranges::unique(points).begin(), points.end());
  std::vector<Picked> picked;
  for (const PointId point : points) {
    if (picked.empty() || picked.back().slice != point >> 32)
      picked.push_back({static_cast<std::uint32_t>(point >> 32)});
    picked.back().places.push_back(static_cast<std::uint32_t>(point));
  }
  return picked;
}

Spill::Loaded Spill::load(std::span<const Picked> picked) const {
  std::vector<std::size_t> firsts{0};
  for (const Picked& some : picked) firsts.push_back(firsts.back() + some.places.size());
  Loaded loaded{formats::make_table(format_.fields, firsts.back()),
                large_zeros<std::vector<std::uint32_t>>(firsts.back())};
  parallel_for(picked.size(), [&](std::size_t index) {
    const Stored stored(*this, picked[index].slice);
    std::size_t next = firsts[index];
    std::vector<std::uint32_t> rows;
    for (std::span left(picked[index].places); !left.empty(); left = left.subspan(rows.size())) {
      const Block& block = stored.block_with(left[0]);
      rows.assign(left.begin(), std::ranges::lower_bound(left, block.first + block.size));
      for (std::uint32_t& row : rows) row -= block.first;
      const std::vector<Column> columns = stored.read(block, format_.fields.size());
      formats::pack_rows(columns[0], rows, &loaded.ranks[next]);
      for (std::size_t i = 0; i < format_.fields.size(); ++i)
        formats::pack_rows(columns[i + 1], rows,
                           loaded.table.columns[i].data() + next * size_of(format_.fields[i].encoding.type));
      next += rows.size();
    }
  });
  return loaded;
}

}  // namespace cloudsieve::tiling
