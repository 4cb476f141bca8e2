#pragma once

// A spilled slice in the scratch space: the number of its blocks, the blocks, and then for each block its points'
// ranks and their values, a field at a time.

#include <cstring>

#include "pipeline/tiling/spill.hpp"

namespace cloudsieve::tiling {

struct Block {
  Bounds box;
  Bounds flagged;  ///< Round those that can be anyone's nearest.
  std::uint32_t first;
  std::uint32_t size;
};

inline std::string slice_name(const SpillFormat& format, std::uint64_t file, std::uint64_t first) {
  return fmt::format("{}.points.{}.{}", format.name, file, first);
}
inline std::string list_name(const SpillFormat& format, std::size_t file) {
  return fmt::format("{}.slices.{}", format.name, file);
}
inline std::string samples_name(const SpillFormat& format, std::size_t file) {
  return fmt::format("{}.samples.{}", format.name, file);
}

inline std::size_t stored_width(const SpillFormat& format) {
  return sizeof(std::uint32_t) + formats::bytes_per_point(format.fields);
}
inline std::uint64_t stored_start(std::size_t blocks) { return sizeof(std::uint64_t) + blocks * sizeof(Block); }

/// Whether a point can be anyone's nearest. `flags` is the first field that is read.
inline bool is_flagged(const Column& flags, std::size_t row, KeyRange keys) {
  const ScalarType type = flags.field.encoding.type;
  Key bits = 0;
  std::memcpy(&bits, flags.data() + row * size_of(type), size_of(type));
  return keys.holds(KeyCodec<Key>(type).key(bits));
}

class Spill::Stored {
 public:
  Stored(const Spill& spill, std::uint32_t slice);

  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] const Block& block_with(std::uint32_t place) const;
  /// The ranks, and then the first so many of the fields.
  [[nodiscard]] std::vector<Column> read(const Block& block, std::size_t fields) const;

 private:
  const SpillFormat& format_;
  ScratchSpace::Entry entry_;
  std::vector<Block> blocks_;
};

/// All of a column's values.
std::vector<double> values_of(const Column& column);

}  // namespace cloudsieve::tiling
