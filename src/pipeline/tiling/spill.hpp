#pragma once

// The points that reach a step, put aside so that those of any place can be had again. They stay with their slice, in
// blocks that are compact in plan, so nothing need be known of the cloud before its first slice is written.

#include <mutex>
#include <optional>

#include "compute/keys.hpp"
#include "formats/packed_rows.hpp"
#include "formats/scratch_space.hpp"
#include "pipeline/tiling/rectangle.hpp"

namespace cloudsieve::tiling {

using Position = std::array<double, 3>;

struct SpillFormat {
  std::string name;           ///< What its names in the scratch space start with.
  std::vector<Field> fields;  ///< The position, and then what the step reads.
  /// If set, only the points with such a key in the first of those are anyone's nearest, and by x and y alone.
  std::optional<KeyRange> flagged_keys;
  std::uint64_t stride = 1;  ///< The points that each sample stands for.
};

struct SpilledSlice {
  std::uint64_t file;
  std::uint64_t first;  ///< As SliceReader::first_index().
  std::uint64_t size;   ///< Its points that are here. A point's rank is its number among those.
  Bounds box;
};

/// Writes the slices of one file.
class SpillWriter {
 public:
  SpillWriter(ScratchSpace& scratch, SpillFormat format, std::size_t file)
      : scratch_(scratch), format_(std::move(format)), file_(file) {}

  /// The `rows` of columns that have the format's fields. Slices may come in any order, and on any threads.
  void add(std::uint64_t first, std::span<const Column> columns, formats::Rows rows);
  void finish();

 private:
  ScratchSpace& scratch_;
  SpillFormat format_;
  std::size_t file_;
  std::mutex mutex_;
  std::vector<SpilledSlice> slices_;
  std::vector<Xy> samples_;
};

/// Any thread may read it.
class Spill {
 public:
  /// Some points of one slice, by their places in it as it is stored, ascending.
  struct Picked {
    std::uint32_t slice;
    std::vector<std::uint32_t> places;
  };
  /// A slice in the high half, and a place in the low one.
  using PointId = std::uint64_t;

  struct Loaded {
    Table table;  ///< In the order in which they were picked.
    std::vector<std::uint32_t> ranks;
  };

  /// Of so many files, whose writers have all finished.
  Spill(const ScratchSpace& scratch, SpillFormat format, std::size_t files);

  [[nodiscard]] const SpillFormat& format() const { return format_; }
  /// In the cloud's order. None is empty.
  [[nodiscard]] std::span<const SpilledSlice> slices() const { return slices_; }
  /// The number of the first slice that begins at this place or later.
  [[nodiscard]] std::uint32_t slice_from(std::size_t file, std::uint64_t first) const;
  [[nodiscard]] std::span<const Xy> samples() const { return samples_; }

  [[nodiscard]] std::vector<Picked> within(const Rectangle& rectangle) const;
  [[nodiscard]] static std::vector<Picked> picked(std::vector<PointId> points);
  [[nodiscard]] Loaded load(std::span<const Picked> picked) const;

  /// For each position, the `count` nearest points and all that are as near, but for rounding. A point may come twice.
  [[nodiscard]] std::vector<PointId> nearest(std::span<const Position> positions, std::size_t count,
                                             const Progress& progress) const;

 private:
  class Stored;
  class Seeker;

  const ScratchSpace& scratch_;
  SpillFormat format_;
  std::vector<SpilledSlice> slices_;
  std::vector<Xy> samples_;
};

inline Position position_in(const Table& table, std::size_t row) {
  return {table.columns[0].value(row), table.columns[1].value(row), table.columns[2].value(row)};
}

}  // namespace cloudsieve::tiling
