#pragma once

#include <span>

#include "compute/algorithms.hpp"
#include "compute/binning.hpp"
#include "compute/views.hpp"

namespace cloudsieve {

/// What the shaders need to know of the kept points. The layout is that of the block in shaders/summary.glsl.
struct alignas(32) Summary {
  std::array<double, 4> min;  ///< x, y, z, and where the colour map starts, as values. Meaningless if none is kept.
  std::array<double, 4> max;
  float paint_low;  ///< Where the colour map starts and ends, as fractions of the field's extent.
  float paint_high;
  std::uint64_t kept;
};

/// Of a field's finite values. The deviation divides by n - 1, and is 0 for one value.
struct Spread {
  KeyRange extent;
  double mean;
  double deviation;
};

/// Every result is exact, so none depends on the order in which points are visited.
class Statistics : public Algorithms {
 public:
  using Algorithms::Algorithms;

  static constexpr std::size_t max_extents = 4;
  using Extents = std::array<KeyRange, max_extents>;

  /// Fills the column's block ranges and extent from the points of `mask`.
  virtual void index_blocks(const ColumnView& column, const MaskView& mask) = 0;

  /// The least and greatest finite key of each of up to four columns, in one reduction. Of x, y and z, that is the
  /// AABB.
  virtual void extents(std::span<const ColumnView> columns, const MaskView& mask, Extents* result) = 0;

  /// Fills `summary`, but for its count. The colour map spans the kept values of `painted` that are within
  /// `paint_limits`; both may be null.
  virtual void summarise(const PositionView& position, const ColumnView* painted, const KeyRange* paint_limits,
                         const MaskView& mask, Summary* summary) = 0;

  /// Makes the summary's colour map span these values of `painted` instead.
  virtual void span_colours(const ColumnView& painted, double low, double high, Summary* summary) = 0;

  /// Widens the summary's colour map until 0 is in its middle.
  virtual void centre_colours(const ColumnView& painted, Summary* summary) = 0;

  /// Counts the finite values into `histogram_bins` bins, by the Binning of `span`. Those beyond it go to its end
  /// bins.
  virtual void histogram(const ColumnView& column, const MaskView& mask, const KeyRange* span, std::uint32_t* bins) = 0;

  /// As histogram(), where `mask` keeps just those of the points that gave the bins `whole` whose key is in `passing`.
  /// Only the bins that a bound cuts through are counted again, so only blocks that reach into them are read.
  virtual void histogram_within(const ColumnView& column, const MaskView& mask, const KeyRange* span,
                                const KeyRange* passing, const std::uint32_t* whole, std::uint32_t* bins) = 0;

  /// Narrows `range` on one side to the nearest-rank percentile of the values that are not NaN.
  virtual void narrow_to_percentile(const ColumnView& column, const MaskView& mask, Side side, double percent,
                                    KeyRange* range) = 0;

  virtual void measure_spread(const ColumnView& column, const MaskView& mask, Spread* spread) = 0;

  /// Narrows `range` on one side to mean + deviations * sd.
  virtual void narrow_to_deviations(const Encoding& encoding, const Spread* spread, Side side, double deviations,
                                    KeyRange* range) = 0;
};

}  // namespace cloudsieve
