#pragma once

#include <optional>

#include "compute/algorithms.hpp"
#include "compute/views.hpp"
#include "core/raster.hpp"

namespace cloudsieve {

/// What each cell has gathered so far, in integers, so that neither the points' order nor their division into slices
/// has any effect. A cell's words do not depend on where it is, and may be copied into larger tallies.
struct Tallies {
  CellRange cells;
  double cell = 1;
  Reduction reduction = Reduction::mean;
  Encoding encoding;  ///< Of the values.
  std::uint64_t* words = nullptr;

  /// Whether the values are summed as doubles are, in digits of 32 bits. Narrower integers are summed whole.
  [[nodiscard]] constexpr bool sums_digits() const {
    return reduction == Reduction::mean && (is_float(encoding.type) || size_of(encoding.type) == 8);
  }
  [[nodiscard]] constexpr std::size_t words_per_cell() const { return is_count(reduction) ? 1 : sums_digits() ? 3 : 2; }
};

struct TalliedPoints {
  ColumnView x;  ///< Of a type that PositionView allows, as is y.
  ColumnView y;
  ColumnView value;
  const std::uint8_t* kept = nullptr;  ///< A mask's bits, for so many groups.
  std::uint32_t groups = 0;
};

/// Makes rasters of points.
class Gridding : public Algorithms {
 public:
  using Algorithms::Algorithms;

  virtual void clear(const Tallies& tallies) = 0;
  /// Adds the points that lie in the cells and have a finite value.
  virtual void add(const TalliedPoints& points, const Tallies& tallies) = 0;
  /// Writes a value for each of `cells`, which the tallies hold.
  virtual void reduce(const Tallies& tallies, const CellRange& cells, float* values) = 0;

  static constexpr std::size_t fill_bytes_per_cell = 12;
  /// Gives a value to each NaN within `radius` cells of data. Along its row, its column and both diagonals, it is
  /// interpolated between the data on either side; a line weighs the inverse product of the two distances. So a plane
  /// is filled exactly. With no such line, it takes the nearest value. Then the new values are smoothed. None depends
  /// on a cell more than `reach` away.
  virtual void fill(float* values, const CellRange& cells, double radius, std::int64_t reach) = 0;
};

}  // namespace cloudsieve
