#pragma once

// What the algorithms see of a cloud: pointers into device memory that own nothing.

#include <array>
#include <cstddef>
#include <cstdint>

#include "compute/keys.hpp"

namespace cloudsieve {

/// The points of one mask byte, which are loaded together.
inline constexpr std::uint32_t group_points = 8;
/// The points that share a range in each column and a count in each mask.
inline constexpr std::uint32_t block_points = 2048;
inline constexpr std::uint32_t block_groups = block_points / group_points;

/// How a cloud is cut into segments, each a buffer of whole blocks. Points are numbered across segments.
struct Layout {
  std::uint64_t points = 0;
  /// A segment holds 2^segment_shift points. The default keeps a column of doubles at 1 GiB.
  std::uint32_t segment_shift = 27;

  [[nodiscard]] constexpr std::uint32_t blocks() const { return (points + block_points - 1) / block_points; }
  [[nodiscard]] constexpr std::uint64_t first_of(std::uint64_t segment) const { return segment << segment_shift; }
  [[nodiscard]] constexpr std::uint32_t segments() const { return (points + first_of(1) - 1) >> segment_shift; }
  [[nodiscard]] constexpr std::uint32_t points_in(std::uint32_t segment) const {
    return std::min(points - first_of(segment), first_of(1));
  }
  [[nodiscard]] constexpr std::uint32_t capacity_of(std::uint32_t segment) const {
    return (points_in(segment) + block_points - 1) / block_points * block_points;
  }
};

/// One bit a point, set for those kept. Bits past the last point are clear.
struct MaskView {
  std::uint8_t* bits = nullptr;
  std::uint16_t* counts = nullptr;  ///< The set bits in each block.
  std::uint32_t blocks = 0;

  [[nodiscard]] constexpr bool keeps(std::uint32_t point) const { return (bits[point / 8] >> point % 8 & 1) != 0; }
};

/// A column's values in one block, over the points of the mask it was summarised with. A column is only ever read
/// through masks that keep no more than that one, so one with the same count keeps the same points.
struct BlockRange {
  KeyRange finite;
  std::uint16_t points = 0;
  bool all_finite = true;
};

struct ColumnView {
  std::byte* const* segments = nullptr;
  BlockRange* blocks = nullptr;  ///< If null, extents() and splat() read every point.
  KeyRange* extent = nullptr;    ///< All the blocks' ranges, joined.
  Encoding encoding;
  std::uint32_t segment_shift = 0;

  /// T must have the size of the column's type.
  template <class T>
  [[nodiscard]] constexpr T& at(std::uint32_t point) const {
    return reinterpret_cast<T*>(segments[point >> segment_shift])[point & ((1U << segment_shift) - 1)];
  }
  [[nodiscard]] constexpr Key key_at(std::uint32_t point) const {
    const KeyCodec<Key> codec(encoding.type);
    switch (size_of(encoding.type)) {
      case 1: return codec.key(at<std::uint8_t>(point));
      case 2: return codec.key(at<std::uint16_t>(point));
      case 4: return codec.key(at<std::uint32_t>(point));
      default: return codec.key(at<std::uint64_t>(point));
    }
  }
  [[nodiscard]] constexpr double value_at(std::uint32_t point) const { return value_of(encoding, key_at(point)); }
};

/// x, y and z, all int32, all float32 or all float64.
using PositionView = std::array<ColumnView, 3>;

constexpr std::array<double, 3> values_at(const std::array<ColumnView, 3>& columns, std::uint32_t point) {
  return {columns[0].value_at(point), columns[1].value_at(point), columns[2].value_at(point)};
}

}  // namespace cloudsieve
