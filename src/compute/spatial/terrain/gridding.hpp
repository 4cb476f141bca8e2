#pragma once

// From points to cells. Only integers are summed, and ties are broken by position, so no order shows in the result.

#include "compute/spatial/slices.hpp"
#include "compute/spatial/storage.hpp"
#include "compute/spatial/terrain/samples.hpp"
#include "compute/spatial/terrain/terrain.hpp"
#include "core/error.hpp"
#include "core/grid_axis.hpp"
#include "memory/free_memory.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain {

/// Every cell that is this near to a point's exists.
inline constexpr int margin_cells = 4;

struct Located {
  std::uint32_t index;  ///< In the set's order.
  Place place;
  Vector point;  ///< From the cell's centre, at height 0.
};

struct Locator {
  Points points;
  GridAxis x;
  GridAxis y;
  double per_length;
  double per_height;
  const std::uint8_t* is_left_out;  ///< May be null.

  Locator(const PointSet& set, const TerrainCells& cells, const std::uint8_t* left_out = nullptr)
      : points(set.storage().points),
        x(cells.size, set.storage().encodings[0]),
        y(cells.size, set.storage().encodings[1]),
        per_length(1 / cells.size),
        per_height(cells.z_unit / cells.size),
        is_left_out(left_out) {}

  /// Calls `function(located)`, unless the point is left out. Returns false if it is too far off to have a place.
  template <class Function>
  DEVICE bool locate(std::uint32_t point, const Function& function) const {
    constexpr double most_cells = 0.5 * Place::origin;
    const std::uint32_t index = points.place(point);
    if (is_left_out != nullptr && is_left_out[index] != 0) return true;
    const Position position = points.position(point);
    const Position cells{position[0] * per_length, position[1] * per_length, position[2] * per_height};
    if (!(std::abs(cells[0]) + std::abs(cells[1]) + std::abs(cells[2]) < most_cells)) return false;
    const double column = x.cell(position[0]);
    const double row = y.cell(position[1]);
    // A float32 far from the origin may be cells away from the face that it is rounded to.
    const auto from_centre = [](double part) { return std::clamp(static_cast<float>(part) - 0.5F, -0.5F, 0.5F); };
    function(
        Located{index,
                {static_cast<std::int64_t>(column) + Place::origin, static_cast<std::int64_t>(row) + Place::origin},
                {from_centre(cells[0] - column), from_centre(cells[1] - row), static_cast<float>(cells[2])}});
    return true;
  }
};

template <class Function>
struct OnLocated {
  Locator locator;
  Function function;
  std::uint32_t* unplaced;
  std::uint32_t first;

  DEVICE void operator()(std::uint32_t i) const {
    if (!locator.locate(first + i, function) && unplaced != nullptr) add_to(unplaced, 1U);
  }
};

/// Calls `function(located)` for each point. Those that have no place are counted, unless `unplaced` is null.
template <class Function>
void for_each_located(Device& device, const Locator& locator, const Progress& progress, Function function,
                      std::uint32_t* unplaced = nullptr) {
  in_slices(device, locator.points.count, ~0U, progress, [&](std::uint32_t first, std::uint32_t size) {
    for_each_index(device, size, OnLocated<Function>{locator, function, unplaced, first});
  });
}

inline std::uint32_t most_tiles() {
  // At the peak, with the coarser levels.
  constexpr std::uint64_t tile_bytes = std::uint64_t{64} * tile_cells;
  std::uint64_t bytes = 0;
  if constexpr (this_system == System::cuda) {
    bytes = free_gpu_memory();
  } else {
    bytes = free_host_memory();
  }
  // Thrust counts in 32 bits here.
  return std::clamp<std::uint64_t>(bytes / tile_bytes, 64, 0x7FFF'FFFF / tile_cells);
}

/// The grid of the points, and so many coarser ones.
inline Pyramid pyramid_for(Device& device, const Locator& locator, int levels, const Progress& progress) {
  const std::uint32_t most = most_tiles();
  Pyramid pyramid;
  // Room for a point in every fourth cell, and more if they turn out to be sparser.
  for (std::uint32_t room = locator.points.count / (tile_cells / 4) + 256;; room *= 8) {
    const Grid grid = *pyramid.emplace_back(device, std::min(room, most));
    for_each_located(device, locator, progress, [=] DEVICE(const Located& located) {
      const std::uint64_t low = Place{located.place.x - margin_cells, located.place.y - margin_cells}.tile();
      const std::uint64_t high = Place{located.place.x + margin_cells, located.place.y + margin_cells}.tile();
      grid.add(low);
      if (high == low) return;
      constexpr std::uint64_t column = 0xFFFF'FFFF;
      grid.add(high);
      grid.add((low & column) | (high & ~column));
      grid.add((high & column) | (low & ~column));
    });
    if (pyramid.back().close(device)) break;
    if (room >= most) {
      throw Error(
          "cells of {:.6g} are too small for these points, whose grid would not fit in memory; give a larger cell",
          1 / locator.per_length);
    }
    pyramid.clear();
  }
  add_levels(device, pyramid, levels);
  return pyramid;
}

/// In the order of heights. With every bit set it is no sample.
constexpr std::uint64_t ranked(const Sample& sample) {
  return key_of(sample.z) << 32 | std::uint64_t{static_cast<std::uint16_t>(sample.x)} << 16 |
         static_cast<std::uint16_t>(sample.y);
}
constexpr Sample sample_of(std::uint64_t rank) {
  return {static_cast<std::int16_t>(rank >> 16), static_cast<std::int16_t>(rank), float_of(rank >> 32)};
}

/// A cell's points, as far as it takes to tell whether they form a sheet. Nothing is seen through one, so what lies
/// below it is noise. In dense photogrammetry most cells have some.
struct CellPoints {
  static constexpr std::uint32_t fewest = 16;
  static constexpr float half_thickness = 0.5;
  static constexpr float height_steps = 64;

  std::uint64_t lowest = ~std::uint64_t{0};         ///< Ranked.
  std::uint64_t lowest_within = ~std::uint64_t{0};  ///< The same of those in the sheet.
  std::uint64_t total = 0;                          ///< The count, and above it the sum of heights, which may wrap.
  std::uint32_t below = 0;
  std::uint32_t above = 0;

  static constexpr std::uint64_t term(float z) {
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(z * height_steps)) << 32 | 1;
  }
  [[nodiscard]] constexpr std::uint32_t count() const { return static_cast<std::uint32_t>(total); }
  /// The mean height of the other points, if the lowest is too far below that to be of a sheet with them, or else NaN.
  [[nodiscard]] constexpr float middle() const {
    if (count() < fewest) return no_height;
    const float least = sample_of(lowest).z;
    const float rise =
        static_cast<float>((total - count() * term(least)) >> 32) / height_steps / static_cast<float>(count() - 1);
    return rise > half_thickness ? least + rise : no_height;
  }
  [[nodiscard]] constexpr bool is_sheet_over_noise() const {
    return below > 0 && below <= 1 + count() / 50 && above <= count() / 10;
  }
};

/// The lowest point of each cell.
inline Raster<Sample> lowest_points(Device& device, const Locator& locator, const Grid& grid,
                                    const Progress& progress) {
  const Raster<CellPoints> statistics(device, grid);
  CellPoints* cells = statistics.data();
  for_each_cell(device, grid, [=] DEVICE(Cell cell) { cells[cell] = {}; });
  for_each_located(device, locator, part_of(progress, 0, 0.6), [=] DEVICE(const Located& located) {
    CellPoints& cell = cells[grid.cell_at(located.place)];
    lower_to(&cell.lowest, ranked(Sample::at(located.point)));
    add_to(&cell.total, CellPoints::term(located.point.z));
  });
  for_each_located(device, locator, part_of(progress, 0.6, 1), [=] DEVICE(const Located& located) {
    CellPoints& cell = cells[grid.cell_at(located.place)];
    const float over = located.point.z - cell.middle();
    if (std::abs(over) > CellPoints::half_thickness) {
      add_to(over < 0 ? &cell.below : &cell.above, 1U);
    } else if (!std::isnan(over)) {
      lower_to(&cell.lowest_within, ranked(Sample::at(located.point)));
    }
  });
  Raster<Sample> lowest(device, grid);
  for_each_cell(device, grid, [=, lowest = lowest.data()] DEVICE(Cell cell) {
    lowest[cell] = sample_of(cells[cell].is_sheet_over_noise() ? cells[cell].lowest_within : cells[cell].lowest);
  });
  return lowest;
}

/// The mean of each cell's flagged points.
inline Raster<Sample> mean_points(Device& device, const Locator& locator, const Grid& grid, const std::uint8_t* flags,
                                  const Progress& progress) {
  using Sums = std::array<std::uint64_t, 4>;
  const Raster<Sums> all_sums(device, grid);
  all_sums.fill(device, 0);
  Sums* sums = all_sums.data();
  for_each_located(device, locator, progress, [=] DEVICE(const Located& located) {
    if (flags[located.index] == 0) return;
    const auto term = [](float value) {
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::rint(value * Sample::steps)));
    };
    const Sums terms{term(located.point.x), term(located.point.y), term(located.point.z), 1};
    Sums& cell = sums[grid.cell_at(located.place)];
    for (std::size_t i = 0; i < terms.size(); ++i) add_to(&cell[i], terms[i]);
  });
  Raster<Sample> means(device, grid);
  for_each_cell(device, grid, [=, means = means.data()] DEVICE(Cell cell) {
    const auto count = static_cast<double>(sums[cell][3]);
    const auto mean = [&](std::size_t axis) {
      return static_cast<float>(static_cast<double>(static_cast<std::int64_t>(sums[cell][axis])) / count /
                                Sample::steps);
    };
    means[cell] = count > 0 ? Sample::at({mean(0), mean(1), mean(2)}) : Sample{};
  });
  return means;
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain
