#pragma once

// What is built ends in walls: a roof all round, a bridge on both sides. Terrain may end in one, but not in both.

#include "compute/spatial/terrain/samples.hpp"
#include "compute/spatial/terrain/terrain.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain {

/// Follows the surface away from a cell, in straight lines.
struct Walls {
  enum class End : std::uint8_t { open, wall, no_data };
  static constexpr int rays = 2 * line_count;

  Grid grid;
  const Sample* nearest;  ///< For each cell, its own point or one close by.
  int length;             ///< In strides.
  int stride;

  Walls(const Grid& cells, const Sample* nearest_samples, int window)
      : grid(cells),
        nearest(nearest_samples),
        length(3 * window / 2 / (1 + window / tile_side)),
        stride(1 + window / tile_side) {}

  /// A wall is a drop that is far steeper than the steps before and after it, which a hillside's is not. The walk
  /// passes under what is much higher, such as a tree.
  [[nodiscard]] HOST_DEVICE End walk(Cell cell, int dx, int dy) const {
    constexpr int widest_gap = 8;
    constexpr float abruptness = 5;
    const int steps = dx != 0 && dy != 0 ? length * 707 / 1000 : length;
    Vector last = nearest[cell].point();
    float last_drop = 0;
    bool has_dropped = false;
    for (int step = 1, gap = 0; step <= steps; ++step) {
      cell = grid.beside(cell, dx * stride, dy * stride);
      const Vector point = nearest[cell].point(step * stride * dx, step * stride * dy);
      const Vector move = point - last;
      ++gap;
      if (std::isnan(move.z)) {
        if (gap > widest_gap || step == steps) return has_dropped ? End::wall : End::no_data;
        continue;
      }
      if (move.x == 0 && move.y == 0) {
        gap = 0;
        continue;
      }
      const float drop = -move.z;
      if (has_dropped && abruptness * drop < last_drop) return End::wall;
      const bool is_sheer =
          std::abs(drop) > 1 && std::abs(drop) > 1 + std::min(move.run(), static_cast<float>(3 * stride)) / 2;
      has_dropped = is_sheer && drop > 0 && abruptness * last_drop < drop;
      if (is_sheer && drop < 0) {
        if (gap > widest_gap) break;
        continue;
      }
      last = point;
      last_drop = drop;
      gap = 0;
    }
    return End::open;
  }

  /// Whether it is open on one side at most, and has walls on so many of the eight.
  [[nodiscard]] HOST_DEVICE bool surround(Cell cell, int sides) const {
    int open = 0;
    int walls = 0;
    for (int ray = 0; ray < rays && open < 2 && walls + rays - ray >= sides; ++ray) {
      const Offset way = along_line(ray / 2);
      const int sign = ray % 2 == 0 ? 1 : -1;
      const End end = walk(cell, sign * way.x, sign * way.y);
      open += end == End::open ? 1 : 0;
      walls += end == End::wall ? 1 : 0;
    }
    return open < 2 && walls >= sides;
  }

  /// Whether two of the lines through it end in walls both ways. One may only cut across a terrace's corner.
  [[nodiscard]] HOST_DEVICE bool flank(Cell cell) const {
    int lines = 0;
    for (int line = 0; line < line_count; ++line) {
      const Offset way = along_line(line);
      if (walk(cell, way.x, way.y) == End::wall && walk(cell, -way.x, -way.y) == End::wall) ++lines;
    }
    return lines >= 2;
  }
};

/// For Walls::nearest. It is no sample where no ground is within 3 cells, which counts as outside the data.
inline Raster<Sample> nearest_points(Device& device, const Floor& floor) {
  Raster<Sample> nearest(device, floor.grid);
  for_each_cell(device, floor.grid, [=, nearest = nearest.data()] DEVICE(Cell cell) {
    const bool has_own = floor.cover[cell] == Cover::ground;
    nearest[cell] = has_own ? floor.lowest[cell] : Sample{};
    floor.for_nearest(cell, 3, has_own ? 0 : 1, [&](Cell other, const Vector& point) {
      if (floor.cover[other] != Cover::ground) return false;
      nearest[cell] = Sample::at(point);
      return true;
    });
  });
  return nearest;
}

/// Those that the opening leaves: low for their width, cut by the edge of the data, or far wider than the window. A
/// plateau is as wide as the last, so they need walls nearly all round.
inline void reject_roofs(Device& device, const Floor& floor, const Sample* nearest, int window) {
  const Walls near(floor.grid, nearest, window);
  const Walls far(floor.grid, nearest, std::min(6 * window, max_window_cells));
  for_each_cell(device, floor.grid, [=] DEVICE(Cell cell) {
    if (floor.cover[cell] != Cover::ground) return;
    if (near.surround(cell, Walls::rays / 2) || far.surround(cell, Walls::rays - 1)) floor.cover[cell] = Cover::object;
  });
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain
