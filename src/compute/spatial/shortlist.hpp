#pragma once

// Only the algorithms' source files include this.

#include "compute/spatial/tree.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// For each point of a slice, a few points among which its nearest must be: those that are nearest in floats, and the
/// close calls after them.
struct Shortlists {
  static constexpr int most_wanted = 33;
  static constexpr int close_calls = 2;

  std::uint32_t* words = nullptr;
  int wanted = 0;

  /// For one point.
  [[nodiscard]] constexpr std::uint32_t stride() const { return wanted + close_calls + 1; }
  /// Lists are interleaved, so that a warp reads and writes side by side.
  [[nodiscard]] constexpr std::uint32_t& entry(std::uint32_t i, std::uint32_t rank) const {
    return words[(i / 32 * stride() + rank) * 32 + i % 32];
  }
  /// 0 if floats could not tell.
  [[nodiscard]] constexpr std::uint32_t& size(std::uint32_t i) const { return entry(i, stride() - 1); }
};

/// For `count` points of an indexed set, from `first` on, which is a multiple of 32. Each counts as its own nearest.
void fill_shortlists(Device& device, const PointSet::Storage& set, std::uint32_t first, std::uint32_t count,
                     const Shortlists& lists);

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE
