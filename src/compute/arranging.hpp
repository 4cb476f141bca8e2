#pragma once

#include <span>

#include "compute/algorithms.hpp"
#include "compute/views.hpp"

namespace cloudsieve {

/// Which way a permutation is used.
enum class Move : std::uint8_t {
  gather,   ///< Place i takes the value at places[i].
  scatter,  ///< The value at i goes to places[i].
};

/// Moves points about within their segment. Places are numbered across the cloud, as points are.
class Arranging : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// The points of a segment along a Morton curve through the position's extents, with those not in `mask` last.
  virtual void spatial_order(const PositionView& position, const MaskView& mask, Layout layout, std::uint32_t segment,
                             std::uint32_t* places) = 0;

  /// Where each point of a segment goes in a stable partition that puts those in `mask` first.
  virtual void partition_places(const MaskView& mask, Layout layout, std::uint32_t segment, std::uint32_t* places) = 0;

  /// The mask of the same points after every segment has been partitioned.
  virtual void partition_mask(const MaskView& mask, Layout layout, const MaskView& output) = 0;

  /// Writes one segment of the column, permuted, to `output`.
  virtual void permute(const ColumnView& column, Layout layout, std::uint32_t segment, const std::uint32_t* places,
                       Move move, std::byte* output) = 0;

  /// The bits of `mask` in file order. `output` has room for whole blocks.
  virtual void mask_in_file_order(const MaskView& mask, const ColumnView& source_index, std::uint8_t* output) = 0;
};

}  // namespace cloudsieve
