#pragma once

// The progressive opening of Pingel, Clarke and McBride (2013), with octagons for discs.

#include "compute/spatial/terrain/samples.hpp"
#include "core/progress.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain {

/// The least of a cell and the four, or eight, that are `stride` away. A NaN is no value.
struct LeastAround {
  /// A core takes a tile's row at a time, in vectors.
  static constexpr int run = this_system == System::cuda ? 1 : tile_side;
  using Run = std::array<float, run>;

  Grid grid;
  const float* from;
  float* to;
  int stride;
  bool with_corners;

  [[nodiscard]] HOST_DEVICE Run shifted(Cell first, int dx, int dy) const {
    if constexpr (run == 1) {
      return {from[grid.beside(first, dx, dy)]};
    } else {
      const int start = dx < 0 ? -run : 0;
      std::array<Run, 2> rows;
      memcpy(rows.data(), from + grid.beside(first, start, dy), sizeof(Run));
      memcpy(rows.data() + 1, from + grid.beside(first, start + run, dy), sizeof(Run));
      Run values;
      memcpy(&values, reinterpret_cast<const float*>(rows.data()) + (dx - start), sizeof values);
      return values;
    }
  }

  HOST_DEVICE void operator()(Cell first) const {
    Run least;
    for (float& value : least) value = HUGE_VALF;
    UNROLL
    for (int tap = 0; tap < 9; ++tap) {
      if (tap % 2 == 0 && tap != 4 && !with_corners) continue;
      const Run values = shifted(first, (tap % 3 - 1) * stride, (tap / 3 - 1) * stride);
      for (int i = 0; i < run; ++i) least[i] = values[i] < least[i] ? values[i] : least[i];
    }
    for (int i = 0; i < run; ++i) to[first + i] = least[i];
  }
};

/// Turns an erosion by the octagon of one radius into that by a larger one. An octagon is a square grown by a diamond,
/// and each of those is its own half laid at its corners, so the passes go by the logarithm of the radius.
inline void widen_erosion(Device& device, const Grid& grid, int from, int to, Raster<float>& values,
                          Raster<float>& spare) {
  for (const bool is_square : {false, true}) {
    const int odd = is_square ? 0 : 1;
    for (int radius = (from + odd) / 2; radius < (to + odd) / 2;) {
      const int seamless = is_square ? 2 * radius + 1 : std::max(radius, 1);
      const int stride = std::min({seamless, (to + odd) / 2 - radius, tile_side});
      for_each_cell<LeastAround::run>(device, grid, LeastAround{grid, values.data(), spare.data(), stride, is_square});
      std::swap(values, spare);
      radius += stride;
    }
  }
}

/// Opens `heights` ever more widely. A cell is an object if one widening lowers it by more than the slope allows over
/// that radius. No octagon is centred where the height is NaN, so an object at the data's edge cannot hide in the void.
inline void reject_by_opening(Device& device, const Floor& floor, Raster<float> heights, int window, float slope,
                              const Progress& progress) {
  const Grid grid = floor.grid;
  Raster<float> eroded(device, grid);
  Raster<float> sunk(device, grid);  // The opened heights, negated: a dilation is an erosion upside down.
  Raster<float> spare(device, grid);
  float* last = heights.data();
  for_each_cell(device, grid, [=, eroded = eroded.data()] DEVICE(Cell cell) { eroded[cell] = last[cell]; });
  for (int radius = 0; radius < window;) {
    const int wider = std::min(radius + std::max(radius / 10, 1), window);
    widen_erosion(device, grid, std::exchange(radius, wider), wider, eroded, spare);
    for_each_cell(device, grid, [=, eroded = eroded.data(), sunk = sunk.data()] DEVICE(Cell cell) {
      sunk[cell] = std::isnan(last[cell]) ? no_height : -eroded[cell];
    });
    widen_erosion(device, grid, 0, radius, sunk, spare);
    const float allowed = slope * static_cast<float>(radius);
    for_each_cell(device, grid, [=, sunk = sunk.data()] DEVICE(Cell cell) {
      if (std::isnan(last[cell])) return;
      if (last[cell] + sunk[cell] > allowed && floor.cover[cell] == Cover::ground) floor.cover[cell] = Cover::object;
      last[cell] = -sunk[cell];
    });
    device.wait();
    if (progress) progress(static_cast<double>(radius) / window);
  }
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain
