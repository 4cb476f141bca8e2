#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/bounds.hpp"
#include "core/coordinate_system.hpp"
#include "core/field.hpp"

namespace cloudsieve {

inline constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

/// A rectangle of cells, by their numbers along x and y: cell k begins at k times the size.
struct CellRange {
  std::int64_t west = 0;
  std::int64_t south = 0;
  std::int64_t east = 0;  ///< One past the last, as is `north`.
  std::int64_t north = 0;

  [[nodiscard]] constexpr std::int64_t columns() const { return east - west; }
  [[nodiscard]] constexpr std::int64_t rows() const { return north - south; }
  [[nodiscard]] constexpr bool empty() const { return columns() <= 0 || rows() <= 0; }
  /// Of one that has passed check_fits().
  [[nodiscard]] constexpr std::size_t size() const { return empty() ? 0 : columns() * rows(); }
  /// Arrays hold the northern row first, as pictures do.
  [[nodiscard]] constexpr std::size_t index(std::int64_t x, std::int64_t y) const {
    return (north - 1 - y) * columns() + (x - west);
  }
  [[nodiscard]] constexpr bool holds(std::int64_t x, std::int64_t y) const {
    return x >= west && x < east && y >= south && y < north;
  }
  [[nodiscard]] constexpr bool holds(const CellRange& other) const { return joined(other) == *this; }

  [[nodiscard]] constexpr CellRange joined(const CellRange& other) const {
    if (empty() || other.empty()) return other.empty() ? *this : other;
    return {std::min(west, other.west), std::min(south, other.south), std::max(east, other.east),
            std::max(north, other.north)};
  }
  [[nodiscard]] constexpr CellRange common(const CellRange& other) const {
    const CellRange both{std::max(west, other.west), std::max(south, other.south), std::min(east, other.east),
                         std::min(north, other.north)};
    return both.empty() ? CellRange{} : both;
  }
  [[nodiscard]] constexpr CellRange grown(std::int64_t margin) const {
    return {west - margin, south - margin, east + margin, north + margin};
  }
  bool operator==(const CellRange&) const = default;
};

/// The cells from that of the box's least corner to that of its greatest, for an x and y that are stored so. Numbers
/// that check_fits() would refuse stop a little past its limit.
CellRange cells_of(const Bounds& box, double size,
                   const std::array<Encoding, 2>& encodings = {{{ScalarType::float64}, {ScalarType::float64}}});

/// Throws an Error that names a larger size, unless the cells can be numbered and the host has so many bytes for each.
void check_fits(const CellRange& cells, double size, double bytes_per_cell, double free_bytes);

/// The least of 1, 2 and 5 times a power of ten that is not below `length`.
double round_length_above(double length);
/// Without the noise in its last digits that a product leaves: 0.3 for three times 0.1.
double tidy_length(double length);

/// What a cell makes of its points' finite values.
enum class Reduction : std::uint8_t {
  mean,
  min,
  max,
  count,
  density,  ///< The count over the cell's area.
};
inline constexpr std::string_view reduction_names = "mean|min|max|count|density";
std::string_view name_of(Reduction reduction);
/// Then a cell with no point holds 0, and so is not empty.
constexpr bool is_count(Reduction reduction) { return reduction >= Reduction::count; }

/// What to make a raster of. Lengths are in the unit of x and y.
struct RasterSpec {
  double cell = 1;
  std::string value = "z";
  Reduction reduction = Reduction::mean;
  double fill = 0;                  ///< An empty cell is interpolated if one with data is no further off than this.
  std::optional<CellRange> within;  ///< Points outside these cells take no part.

  /// Throws a UsageError for lengths that mean nothing.
  void check() const;
  /// The fill, in cells.
  [[nodiscard]] double fill_radius() const;
  /// A cell's value depends on no point more than so many cells away.
  [[nodiscard]] std::int64_t reach() const;
  bool operator==(const RasterSpec&) const = default;
};

/// A value for each cell, or NaN.
struct RasterGrid {
  double cell = 1;
  CellRange cells;
  std::vector<float> values;
  CoordinateSystem crs;
  std::string description;  ///< Such as "mean of z".

  [[nodiscard]] double west() const;
  [[nodiscard]] double north() const;
  /// NaN outside too.
  [[nodiscard]] float at(std::int64_t x, std::int64_t y) const {
    return cells.holds(x, y) ? values[cells.index(x, y)] : no_value;
  }
  /// How many cells are not NaN.
  [[nodiscard]] std::size_t filled() const;
};

}  // namespace cloudsieve
