#pragma once

// Reading and writing one lane's share of masks and columns. Only the algorithms' source files include this.

#include "compute/system.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// Bit 8 * step + i is point i of the lane's group `step`.
using LaneBits = std::uint64_t;
inline constexpr LaneBits all_points = ~LaneBits{0};

HOST_DEVICE inline LaneBits load_bits(const MaskView& mask, Lane lane) {
  const std::uint32_t count = mask.counts[lane.block];
  if (count == 0 || count == block_points) return count == 0 ? 0 : all_points;
  const std::uint8_t* bytes = mask.bits + std::size_t{lane.block} * block_groups;
  LaneBits bits = 0;
  UNROLL
  for (std::uint32_t step = 0; step < Lane::groups; ++step) bits |= LaneBits{bytes[lane.group(step)]} << 8 * step;
  return bits;
}

/// The mask's counts are wrong until it is recounted.
HOST_DEVICE inline void store_bits(const MaskView& mask, Lane lane, LaneBits bits) {
  std::uint8_t* bytes = mask.bits + std::size_t{lane.block} * block_groups;
  UNROLL
  for (std::uint32_t step = 0; step < Lane::groups; ++step) bytes[lane.group(step)] = bits >> 8 * step;
}

/// Calls `function(point, bit)` for each set bit: the plain way, for passes that are not bound by memory.
template <class Function>
HOST_DEVICE void for_each_point(Lane lane, LaneBits bits, Function function) {
  for (; bits != 0; bits &= bits - 1) {
    const int bit = lowest_one(bits);
    function(lane.first_point(bit / 8) + bit % 8, LaneBits{1} << bit);
  }
}

/// Calls `function` with a zero of the unsigned type that is `bytes` wide.
template <class Function>
HOST_DEVICE auto visit_width(std::size_t bytes, Function function) {
  switch (bytes) {
    case 1: return function(std::uint8_t{});
    case 2: return function(std::uint16_t{});
    case 4: return function(std::uint32_t{});
    default: return function(std::uint64_t{});
  }
}

HOST_DEVICE inline const std::byte* start_of(const ColumnView& column, std::uint32_t block) {
  const std::uint32_t point = block * block_points;
  return column.segments[point >> column.segment_shift] +
         (point & ((1U << column.segment_shift) - 1)) * size_of(column.encoding.type);
}

template <class T>
HOST_DEVICE const Group<T>* groups_of(const ColumnView& column, std::uint32_t block) {
  return reinterpret_cast<const Group<T>*>(start_of(column, block));
}

/// One block of a column, read as keys of the narrowest word that the processor is fast at.
template <class Bits>
class KeyReader {
 public:
  using Word = std::conditional_t<sizeof(Bits) == 8, std::uint64_t, std::uint32_t>;

  HOST_DEVICE KeyReader(const std::byte* block, ScalarType type)
      : groups_(reinterpret_cast<const Group<Bits>*>(block)), codec_(type) {}

  [[nodiscard]] HOST_DEVICE Group<Bits> group(std::uint32_t index) const { return load(groups_ + index); }
  [[nodiscard]] HOST_DEVICE Word key(Bits stored) const {
    return sizeof(Bits) < 4 ? stored ^ codec_.sign : codec_.key(stored);
  }

  /// Calls `function(key)` for the lane's points whose bit is set. `Batch` groups are loaded before any is used: more
  /// keep more memory traffic in flight, and take more registers.
  template <std::uint32_t Batch = 2, class Function>
  HOST_DEVICE void for_each(Lane lane, LaneBits bits, Function function) const {
    KEEP_LOOP
    for (std::uint32_t first = 0; first < Lane::groups; first += Batch) {
      std::array<Group<Bits>, Batch> batch;
      UNROLL
      for (std::uint32_t step = 0; step < Batch; ++step) batch[step] = group(lane.group(first + step));
      UNROLL
      for (std::uint32_t step = 0; step < Batch; ++step) {
        const auto byte = static_cast<std::uint32_t>(bits >> 8 * (first + step));
        UNROLL
        for (std::uint32_t i = 0; i < group_points; ++i) {
          if ((byte >> i & 1) != 0) function(key(batch[step][i]));
        }
      }
    }
  }

 private:
  const Group<Bits>* groups_;
  KeyCodec<Word> codec_;
};

/// Calls `function` with the KeyReader for the column's width.
template <class Function>
HOST_DEVICE auto read_keys(const ColumnView& column, std::uint32_t block, Function function) {
  return visit_width(size_of(column.encoding.type), [&](auto bits) {
    return function(KeyReader<decltype(bits)>(start_of(column, block), column.encoding.type));
  });
}

/// Whether a key is in a range that is not empty, by one comparison.
template <class Word>
HOST_DEVICE bool is_within(Word key, KeyRange range) {
  return static_cast<Word>(key - static_cast<Word>(range.low)) <= static_cast<Word>(range.high - range.low);
}

struct KeptInGroup {
  const std::uint8_t* bytes;
  HOST_DEVICE std::uint32_t operator()(std::uint32_t group) const { return count_ones(bytes[group]); }
};

/// Not a lambda: nvcc's wrapper for one in an inline function calls a null pointer when two files use it.
struct CountBlock {
  MaskView mask;

  HOST_DEVICE void operator()(std::uint32_t block) const {
    constexpr std::uint32_t loads = block_groups / sizeof(Group<std::uint64_t>);
    const auto* words = reinterpret_cast<const Group<std::uint64_t>*>(mask.bits) + std::size_t{block} * loads;
    int count = 0;
    for (std::uint32_t i = 0; i < loads; ++i) {
      for (const std::uint64_t word : load(words + i)) count += count_ones(word);
    }
    mask.counts[block] = count;
  }
};

/// Brings a mask's counts up to date with its bits.
inline void count_blocks(Device& device, const MaskView& mask) {
  for_each_index(device, mask.blocks, CountBlock{mask});
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE
