#include "core/raster.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/grid_axis.hpp"
#include "core/number.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

/// So that a cell's place fits 31 bits.
constexpr double most_cells = 2e9;
constexpr double longest_side = 4e6;
/// Beyond these a cell's area is no longer a normal number.
constexpr double least_size = 1e-100;
constexpr double greatest_size = 1e100;

std::int64_t cell_number(double value, const GridAxis& axis) {
  return static_cast<std::int64_t>(axis.can_number(value) ? axis.cell(value)
                                                          : std::copysign(2 * GridAxis::most_cells, value));
}

}  // namespace

CellRange cells_of(const Bounds& box, double size, const std::array<Encoding, 2>& encodings) {
  const GridAxis x(size, encodings[0]);
  const GridAxis y(size, encodings[1]);
  return {cell_number(box.min[0], x), cell_number(box.min[1], y), cell_number(box.max[0], x) + 1,
          cell_number(box.max[1], y) + 1};
}

void check_fits(const CellRange& cells, double size, double bytes_per_cell, double free_bytes) {
  const auto farthest = static_cast<double>(std::max({-cells.west, -cells.south, cells.east, cells.north}));
  if (farthest > GridAxis::most_cells) {
    throw Error(
        "cells of {} cannot be numbered more than {:.3g} from the origin, where there are points; give a larger "
        "--cell, or crop those points away",
        size, size * GridAxis::most_cells);
  }
  const auto columns = static_cast<double>(cells.columns());
  const auto rows = static_cast<double>(cells.rows());
  const double room = std::min(most_cells, std::max(free_bytes / bytes_per_cell, 1.0));
  const double excess = std::max(std::sqrt(columns * rows / room), std::max(columns, rows) / longest_side);
  if (excess <= 1) return;
  throw Error("{} by {} cells of {} {}; give --cell {} or more, or crop the cloud if a stray point widens it",
              with_commas(cells.columns()), with_commas(cells.rows()), size,
              columns * rows > most_cells || std::max(columns, rows) > longest_side ? "are too many for a raster"
                                                                                    : "do not fit the free memory",
              round_length_above(1.05 * excess * size));
}

double round_length_above(double length) {
  const double exponent = std::floor(std::log10(length));
  const double power = std::pow(10.0, std::abs(exponent));
  const auto scaled = [&](double digit) { return exponent < 0 ? digit / power : digit * power; };
  for (const double digit : {1, 2, 5}) {
    if (scaled(digit) >= length) return scaled(digit);
  }
  return scaled(10);
}

double tidy_length(double length) {
  return static_cast<double>(parse_number(fmt::format("{:.14g}", length)).value_or(length)) + 0.0;
}

std::string_view name_of(Reduction reduction) {
  return split(reduction_names, '|')[static_cast<std::size_t>(reduction)];
}

void RasterSpec::check() const {
  if (!(cell >= least_size && cell <= greatest_size)) throw UsageError("--cell {}: expected a length above 0", cell);
  if (!(fill >= 0)) throw UsageError("--fill {}: expected a distance of 0 or more", fill);
}

double RasterSpec::fill_radius() const {
  // With a little to spare, so that 0.3 reaches three cells of 0.1.
  return is_count(reduction) ? 0 : std::min(fill / cell * (1 + 1e-9), 2 * longest_side);
}

std::int64_t RasterSpec::reach() const {
  // To the far side of the widest gap that is closed, and some more for smoothing what fills it.
  return fill_radius() < 1 ? 0 : static_cast<std::int64_t>(2 * fill_radius()) + 10;
}

double RasterGrid::west() const { return GridAxis(cell).start(static_cast<double>(cells.west)); }
double RasterGrid::north() const { return GridAxis(cell).start(static_cast<double>(cells.north)); }

std::size_t RasterGrid::filled() const {
  return std::ranges::count_if(values, [](float value) { return !std::isnan(value); });
}

}  // namespace cloudsieve
