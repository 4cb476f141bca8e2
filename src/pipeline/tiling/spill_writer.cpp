#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/box_algebra.hpp"
#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "formats/box_round.hpp"
#include "formats/bytes.hpp"
#include "pipeline/tiling/stored_slice.hpp"

namespace cloudsieve::tiling {
namespace {

using formats::Rows;

constexpr std::size_t block_target = 4096;
constexpr std::size_t run_points = 1 << 16;

/// Strips across x, each cut along y, with about as many points in every cell. So no stray can make it coarse.
class EvenCells {
 public:
  EvenCells(const Column& x, const Column& y, Rows rows)
      : side_(std::clamp<std::size_t>(std::ceil(std::sqrt(1.0 * rows.size() / block_target)), 1, 255)) {
    constexpr std::size_t samples_in_cell = 16;
    const std::size_t in_strip = samples_in_cell * side_;
    std::vector<Xy> samples(in_strip * side_);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      // Multiples of the golden ratio fall in with no scanner's rhythm.
      const std::uint32_t row = rows[(i * 0x9E37'79B9 & 0xFFFF'FFFF) * rows.size() >> 32];
      samples[i] = {x.value(row), y.value(row)};
    }
    std::ranges::sort(samples);
    for (std::size_t strip = 0; strip < side_; ++strip) {
      const std::span own = std::span(samples).subspan(strip * in_strip, in_strip);
      strips_.push_back(own[0][0]);
      std::ranges::sort(own, {}, [](const Xy& sample) { return sample[1]; });
      for (std::size_t cell = 0; cell < side_; ++cell) cuts_.push_back(own[cell * samples_in_cell][1]);
    }
  }

  [[nodiscard]] std::size_t size() const { return side_ * side_; }
  [[nodiscard]] std::uint16_t cell_at(double x, double y) const {
    const std::size_t first = side_ * last_up_to(strips_.data(), x);
    return first + last_up_to(&cuts_[first], y);
  }

 private:
  /// Or the first. It has no branch to mispredict.
  [[nodiscard]] std::size_t last_up_to(const double* starts, double value) const {
    std::size_t found = 0;
    for (std::size_t left = side_; left > 1; left -= left / 2)
      found += starts[found + left / 2] <= value ? left / 2 : 0;
    return found;
  }

  std::size_t side_;
  std::vector<double> strips_;
  std::vector<double> cuts_;
};

/// The ranks, cell by cell, and the blocks that those make, without their boxes.
std::pair<std::vector<std::uint32_t>, std::vector<Block>> in_blocks(const Column& x, const Column& y, Rows rows) {
  const EvenCells grid(x, y, rows);
  const std::size_t runs = (rows.size() + run_points - 1) / run_points;
  std::vector<std::uint16_t> cells(rows.size());
  std::vector<std::uint32_t> next(runs * grid.size());
  parallel_for(runs, [&](std::size_t run) {
    const std::size_t first = run * run_points;
    const Rows own = rows.subspan(first, std::min(run_points, rows.size() - first));
    std::vector<double> xy(2 * own.size());
    formats::gather_values(x, own, xy.data());
    formats::gather_values(y, own, xy.data() + own.size());
    for (std::size_t i = 0; i < own.size(); ++i)
      ++next[run * grid.size() + (cells[first + i] = grid.cell_at(xy[i], xy[own.size() + i]))];
  });
  std::vector<Block> blocks;
  std::uint32_t end = 0;
  for (std::size_t cell = 0; cell < grid.size(); ++cell) {
    std::uint32_t first = end;
    for (std::size_t run = 0; run < runs; ++run) end += std::exchange(next[run * grid.size() + cell], end);
    for (; first < end; first += blocks.back().size)
      blocks.push_back({no_bounds, no_bounds, first, std::min<std::uint32_t>(end - first, 2 * block_target)});
  }
  auto ranks = large_zeros<std::vector<std::uint32_t>>(rows.size());
  parallel_for(runs, [&](std::size_t run) {
    for (std::size_t rank = run * run_points; rank < std::min((run + 1) * run_points, rows.size()); ++rank)
      ranks[next[run * grid.size() + cells[rank]]++] = rank;
  });
  return {std::move(ranks), std::move(blocks)};
}

}  // namespace

void SpillWriter::add(std::uint64_t first, std::span<const Column> columns, Rows rows) {
  if (rows.empty()) return;
  std::vector<std::uint32_t> ranks;
  std::vector<Block> blocks;
  std::tie(ranks, blocks) = in_blocks(columns[0], columns[1], rows);
  const std::size_t width = stored_width(format_);
  auto bytes = large_zeros<std::string>(stored_start(blocks.size()) + rows.size() * width);
  parallel_for(blocks.size(), [&](std::size_t index) {
    Block& block = blocks[index];
    char* next = &bytes[stored_start(blocks.size()) + block.first * width];
    std::vector<std::uint32_t> own(&ranks[block.first], &ranks[block.first] + block.size);
    std::memcpy(std::exchange(next, next + std::span(own).size_bytes()), own.data(), std::span(own).size_bytes());
    for (std::uint32_t& row : own) row = rows[row];
    for (const Column& column : columns)
      formats::pack_rows(column, own, std::exchange(next, next + own.size() * size_of(column.field.encoding.type)));
    block.box = block.flagged = formats::box_round(columns, own);
    if (!format_.flagged_keys) return;
    std::erase_if(own, [&](std::uint32_t row) { return !is_flagged(columns[3], row, *format_.flagged_keys); });
    block.flagged = formats::box_round(columns, own);
  });
  formats::store<std::uint64_t>(bytes.data(), blocks.size());
  std::memcpy(&bytes[sizeof(std::uint64_t)], blocks.data(), std::span(blocks).size_bytes());
  scratch_.put(slice_name(format_, file_, first), std::move(bytes));

  const std::scoped_lock lock(mutex_);
  SpilledSlice& slice = slices_.emplace_back(SpilledSlice{file_, first, rows.size(), no_bounds});
  for (const Block& block : blocks) include(slice.box, block.box);
  // Each slice starts somewhere else in the stride, or small ones would all count for too much, or for nothing.
  const std::uint64_t due = ((file_ + first) * 0x9E37'79B9'7F4A'7C15 >> 32) % format_.stride;
  for (std::uint64_t place = (format_.stride - due) % format_.stride; place < rows.size(); place += format_.stride)
    samples_.push_back({columns[0].value(rows[ranks[place]]), columns[1].value(rows[ranks[place]])});
}

void SpillWriter::finish() {
  std::ranges::sort(slices_, {}, &SpilledSlice::first);
  std::ranges::sort(samples_);
  scratch_.put(list_name(format_, file_), slices_);
  scratch_.put(samples_name(format_, file_), samples_);
}

}  // namespace cloudsieve::tiling
