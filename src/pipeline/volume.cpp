#include "pipeline/volume.hpp"

#include <cmath>

#include "core/crs/comparing.hpp"
#include "core/crs/units.hpp"
#include "core/error.hpp"
#include "memory/free_memory.hpp"

namespace cloudsieve {
namespace {

/// The share of the area that may lack data without a warning.
constexpr double tolerable_gaps = 0.05;

CellRange cells_round(const VolumeSpec& spec) {
  const auto& [x, y] = spec.outline[0];
  Bounds box{{x, y}, {x, y}};
  for (const auto& corner : spec.outline) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      box.min[axis] = std::min(box.min[axis], corner[axis]);
      box.max[axis] = std::max(box.max[axis], corner[axis]);
    }
  }
  return cells_of(box, spec.cell);
}

/// The cells that count: those of the outline, or else all of the surface's.
class Region {
 public:
  Region(const RasterGrid& surface, const VolumeSpec& spec)
      : surface_(surface), range_(spec.outline.empty() ? surface.cells : cells_round(spec)) {
    check_fits(range_, spec.cell, sizeof(Cell) + sizeof(float), static_cast<double>(free_host_memory()));
    cells_.assign(range_.size(), {.is_inside = spec.outline.empty()});
    for (std::int64_t y = range_.south; y < range_.north && !spec.outline.empty(); ++y) mark_row(spec, y);
    for (std::int64_t y = range_.south; y < range_.north; ++y) span_line(range_.west, y, 1, 0);
    for (std::int64_t x = range_.west; x < range_.east; ++x) span_line(x, range_.south, 0, 1);
  }

  struct Cell {
    /// The surface through the rim, which is the first and the last cell with data in each stretch of a row or column.
    /// Between them it is the mean of the row's and the column's straight line, each weighed by the inverse product of
    /// the distances to its ends. That is exact for a plane and a saddle, and no gap in the data makes a rim of its
    /// own.
    double rim = 0;
    float weight = 0;
    bool is_inside = false;
    bool is_on_rim = false;
    std::uint8_t spans = 0;  ///< How many of its row and its column have data on both sides of it.
  };

  [[nodiscard]] const CellRange& range() const { return range_; }
  [[nodiscard]] const Cell& at(std::int64_t x, std::int64_t y) const { return cells_[range_.index(x, y)]; }

 private:
  /// By the even-odd rule, as --lasso goes.
  void mark_row(const VolumeSpec& spec, std::int64_t y) {
    const double middle = (static_cast<double>(y) + 0.5) * spec.cell;
    std::vector<std::int64_t> crossings;  // The first cell whose centre is not west of each.
    for (std::size_t i = 0; i < spec.outline.size(); ++i) {
      const auto& [x0, y0] = spec.outline[i];
      const auto& [x1, y1] = spec.outline[(i + 1) % spec.outline.size()];
      if ((y0 <= middle) == (y1 <= middle)) continue;
      const double x = x0 + (x1 - x0) * ((middle - y0) / (y1 - y0));
      crossings.push_back(
          std::clamp<std::int64_t>(std::llround(std::ceil(x / spec.cell - 0.5)), range_.west, range_.east));
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i < crossings.size(); i += 2) {
      for (std::int64_t x = crossings[i]; x < crossings[i + 1]; ++x) cells_[range_.index(x, y)].is_inside = true;
    }
  }

  void span_line(std::int64_t x, std::int64_t y, std::int64_t east, std::int64_t north) {
    const auto cell = [&](std::int64_t i) -> Cell& { return cells_[range_.index(x + i * east, y + i * north)]; };
    const auto height = [&](std::int64_t i) -> double { return surface_.at(x + i * east, y + i * north); };
    const std::int64_t length = east != 0 ? range_.columns() : range_.rows();
    for (std::int64_t start = 0, end = 0; start < length; start = ++end) {
      while (end < length && cell(end).is_inside) ++end;
      std::int64_t first = start;
      std::int64_t last = end - 1;
      while (first <= last && std::isnan(height(first))) ++first;
      while (first < last && std::isnan(height(last))) --last;
      if (first > last) continue;
      cell(first).is_on_rim = cell(last).is_on_rim = true;
      const double from = height(first);
      const double rise = (height(last) - from) / static_cast<double>(std::max<std::int64_t>(last - first, 1));
      for (std::int64_t i = first + 1; i < last; ++i) {
        Cell& between = cell(i);
        const float weight = 1 / static_cast<float>((i - first) * (last - i));
        between.weight += weight;
        between.rim += (from + rise * static_cast<double>(i - first) - between.rim) * (weight / between.weight);
        ++between.spans;
      }
    }
  }

  const RasterGrid& surface_;
  CellRange range_;
  std::vector<Cell> cells_;
};

void check_systems(const Surface& surface, const Surface* base, std::vector<std::string>& warnings) {
  const CoordinateSystem& crs = surface.heights.crs;
  if (crs.is_geographic()) throw Error("{}: x and y are angles, which make no volume; add --reproject", surface.name);
  if (const auto mixed = distortion(crs)) {
    warnings.push_back(fmt::format("the volumes are in mixed units, since {}", mixed->substr(0, mixed->find(';'))));
  }
  if (base == nullptr) return;
  if (auto warning = check_comparable(surface.name, crs, base->name, base->heights.crs))
    warnings.push_back(*std::move(warning));
}

}  // namespace

void VolumeSpec::check() const {
  RasterSpec{.cell = cell, .fill = fill}.check();
  if (!std::isfinite(static_cast<float>(level))) throw UsageError("--base {}: expected a height, or rim", level);
  const auto is_finite = [](const auto& corner) { return std::isfinite(corner[0]) && std::isfinite(corner[1]); };
  if (!outline.empty() &&
      (outline.size() < 3 || outline.size() > max_outline_corners || !std::ranges::all_of(outline, is_finite)))
    throw UsageError("--outline: expected X,Y for each of 3 to {} corners", max_outline_corners);
}

RasterSpec VolumeSpec::surfaces() const {
  check();
  RasterSpec spec{.cell = cell, .fill = fill};
  if (!outline.empty()) spec.within = cells_round(*this).grown(spec.reach());
  return spec;
}

Volume measure_volume(const Surface& surface, const Surface* base, const VolumeSpec& spec) {
  Volume volume;
  check_systems(surface, base, volume.warnings);
  const Region region(surface.heights, spec);
  const CellRange& range = region.range();
  volume.difference = {spec.cell, range, std::vector(range.size(), no_value), surface.heights.crs,
                       "height above the base"};

  std::size_t compared = 0;
  std::size_t gaps = 0;  // Within the outline, or else enclosed by the surface and not in the base.
  for (std::int64_t y = range.south; y < range.north; ++y) {
    for (std::int64_t x = range.west; x < range.east; ++x) {
      const Region::Cell& cell = region.at(x, y);
      if (!cell.is_inside) continue;
      const double height = surface.heights.at(x, y);
      // Rounded as the heights are, so that ground at that level has no volume.
      double under = static_cast<float>(spec.level);
      if (spec.base == Base::rim) under = cell.is_on_rim ? height : cell.rim;
      if (base != nullptr) under = base->heights.at(x, y);
      if (const double difference = height - under; std::isfinite(difference)) {
        (difference > 0 ? volume.above : volume.below) += std::abs(difference);
        volume.difference.values[range.index(x, y)] = static_cast<float>(difference);
        ++compared;
      } else if (!spec.outline.empty() ||
                 (std::isnan(height) && cell.spans == 2 && (base == nullptr || std::isnan(under)))) {
        ++gaps;
      }
    }
  }
  // With no outline to say what is wanted, two surfaces are unmatched wherever only one of them has data.
  const bool are_whole = base != nullptr && spec.outline.empty();
  const std::size_t unmatched = are_whole ? surface.heights.filled() + base->heights.filled() - 2 * compared : gaps;

  const double cell_area = spec.cell * spec.cell;
  volume.above *= cell_area;
  volume.below *= cell_area;
  volume.area = static_cast<double>(compared) * cell_area;
  volume.area_unmatched = static_cast<double>(unmatched) * cell_area;
  const std::size_t lacking = unmatched + (are_whole ? gaps : 0);
  if (compared == 0) {
    volume.warnings.emplace_back(base != nullptr ? "no cell has both surfaces, so nothing was measured"
                                                 : "no cell has data, so nothing was measured");
  } else if (const double share = static_cast<double>(lacking) / static_cast<double>(lacking + compared);
             share > tolerable_gaps) {
    volume.warnings.push_back(
        fmt::format("{:.0f}% of the area lacks data and is left out; try a larger --cell, or --fill", 100 * share));
  }
  return volume;
}

}  // namespace cloudsieve
