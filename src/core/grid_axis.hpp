#pragma once

#include <cmath>

#include "core/field.hpp"

namespace cloudsieve {

/// The cells of voxels and rasters along one axis. Cell k begins at k * size, which is compared with a coordinate as a
/// typed bound is. The constexpr members run on the GPU too.
class GridAxis {
 public:
  /// Beyond so many cells from 0, doubles cannot tell one face from the next.
  static constexpr double most_cells = 0x1p51;
  /// Adding this rounds to a whole number, which is then in the low bits.
  static constexpr double rounder = 3 * most_cells;

  explicit GridAxis(double size, const Encoding& encoding = {ScalarType::float64})
      : size_(size),
        per_unit_(1 / size),
        digits_(size),
        is_float32_(encoding.type == ScalarType::float32),
        snap_(encoding.is_scaled() ? 1e-4 * encoding.scale : 0),
        doubt_(snap_ / size) {
    double power = 1;
    for (int decimals = 0; decimals <= 22; ++decimals, power *= 10) {
      if (std::rint(size * power) / power != size) continue;
      digits_ = std::rint(size * power);
      power_ = power;
      break;
    }
  }

  [[nodiscard]] constexpr bool can_number(double value) const { return std::abs(value * per_unit_) < most_cells; }

  /// The k of the last face k * size that is not above `value`.
  [[nodiscard]] constexpr double cell(double value) const {
    const double cells = value * per_unit_;
    const double nearest = cells + rounder - rounder;
    const bool is_clear = std::abs(cells - nearest) > 0x1p-22 * std::abs(cells) + 2 * doubt_;
    return nearest - ((is_clear ? cells < nearest : value < face(nearest)) ? 1 : 0);
  }
  [[nodiscard]] constexpr double centre(double cell) const { return (cell + 0.5) * size_; }
  /// Where cell k begins: the product in decimal, so that 3 * 0.1 is 0.3.
  [[nodiscard]] constexpr double start(double k) const { return k * digits_ / power_; }

 private:
  /// As keys_passing() takes a lower bound.
  [[nodiscard]] constexpr double face(double k) const {
    return is_float32_ ? static_cast<float>(start(k)) : start(k) - snap_;
  }

  double size_;
  double per_unit_;
  double digits_;  ///< The size is digits_ / power_.
  double power_ = 1;
  bool is_float32_;
  double snap_;
  double doubt_;  ///< That, in cells.
};

}  // namespace cloudsieve
