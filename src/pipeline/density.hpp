#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/bounds.hpp"
#include "core/table.hpp"

namespace cloudsieve {

/// How thickly points lie on the ground that they cover, in plan.
struct Density {
  double area = 0;
  double value = 0;          ///< Points to a unit of that area.
  std::optional<Unit> unit;  ///< Of the area's sides: that of x and y, or the metre if those are angles.
};

/// The cells of a square grid that hold a point. Their side is a power of two, which grows as points are added, and
/// ends the same however they were ordered or sliced.
class Coverage {
 public:
  /// `kept` has a bit for each point, and `box` is round those.
  void add(const Column& x, const Column& y, const std::vector<std::uint8_t>& kept, const Bounds& box);

  /// Of all `points` that were added, with `box` round them. Nothing if they are too few, or cover no area.
  [[nodiscard]] std::optional<Density> density(std::uint64_t points, const Bounds& box,
                                               const CoordinateSystem& crs) const;

 private:
  void coarsen();

  int level_ = -100;                  ///< A cell's side is two to this power.
  std::vector<std::uint64_t> cells_;  ///< Morton codes of their signed places, in order.
};

}  // namespace cloudsieve
