#include "pipeline/density.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <glm/gtc/bitfield.hpp>
#include <numeric>

#include "core/crs/units.hpp"
#include "core/parallel.hpp"
#include "formats/writer.hpp"

namespace cloudsieve {
namespace {

/// Enough to follow a shore or a corridor, and few enough to stay in a core's cache.
constexpr std::size_t max_cells = 1U << 16;
/// On average. With so many to expect, a cell is empty by chance once in 3,000 times.
constexpr std::uint64_t least_points_in_cell = 8;
/// A cell's place along an axis has at most so many bits besides its sign.
constexpr int place_bits = 29;
constexpr std::size_t job_points = 1U << 15;
constexpr std::size_t max_jobs = 128;

/// Remembers most of the cells that have been met, so that few are listed twice. Any thread may ask.
class MetCells {
 public:
  MetCells() : slots_(std::size_t{1} << slot_bits) { forget(); }

  void forget() {
    for (auto& slot : slots_) slot.store(no_cell, std::memory_order_relaxed);
  }
  bool is_new(std::uint64_t cell) {
    auto& slot = slots_[cell * 0x9E37'79B9'7F4A'7C15 >> (64 - slot_bits)];
    if (slot.load(std::memory_order_relaxed) == cell) return false;
    slot.store(cell, std::memory_order_relaxed);
    return true;
  }

 private:
  static constexpr int slot_bits = 18;
  static constexpr std::uint64_t no_cell = std::uint64_t{1} << 63;  ///< No place is so far out.
  std::vector<std::atomic<std::uint64_t>> slots_;
};

/// Of the kept points from `first` on, and 0 for the others.
std::vector<std::uint32_t> places_along(const Column& axis, const std::vector<std::uint8_t>& kept, std::size_t first,
                                        int level) {
  std::vector<std::uint32_t> places(std::min(job_points, axis.size() - first));
  const Encoding encoding = axis.field.encoding;
  const double gain = std::ldexp(1.0, -level);
  visit_type(encoding.type, [&]<class T>(T) {
    const std::span<const T> stored = axis.stored<T>();
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (!formats::is_kept(kept, first + i)) continue;
      const double exact = (static_cast<double>(stored[first + i]) * encoding.scale + encoding.offset) * gain;
      const auto whole = static_cast<std::int32_t>(exact);
      places[i] = static_cast<std::uint32_t>(whole - (exact < whole ? 1 : 0));
    }
  });
  return places;
}

void drop_repeats(std::vector<std::uint64_t>& sorted) {
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
}

/// The area in square metres of a unit square of degrees in the middle of the box.
double square_degree(const CoordinateSystem& crs, const Bounds& box) {
  constexpr double step = 1e-4;
  const double x = std::midpoint(box.min[0], box.max[0]);
  const double y = std::midpoint(box.min[1], box.max[1]);
  return displacement(crs, {x, y, 0}, {x + step, y, 0})[0] * displacement(crs, {x, y, 0}, {x, y + step, 0})[1] /
         (step * step);
}

}  // namespace

void Coverage::coarsen() {
  constexpr std::uint64_t signs = std::uint64_t{3} << 62;
  for (std::uint64_t& cell : cells_) cell = cell >> 2 | (cell & signs);
  drop_repeats(cells_);
  ++level_;
}

void Coverage::add(const Column& x, const Column& y, const std::vector<std::uint8_t>& kept, const Bounds& box) {
  const double reach = std::max({-box.min[0], box.max[0], -box.min[1], box.max[1]});
  while (reach >= std::ldexp(1.0, level_ + place_bits)) coarsen();

  MetCells met;
  // The first rounds are short, since at the finest level every point is a new cell.
  for (std::size_t first = 0, jobs = 4; first < x.size();
       first += jobs * job_points, jobs = std::min(2 * jobs, max_jobs)) {
    std::vector<std::vector<std::uint64_t>> found(std::min(jobs, (x.size() - first + job_points - 1) / job_points));
    parallel_for(found.size(), [&](std::size_t job) {
      const std::size_t start = first + job * job_points;
      const std::vector<std::uint32_t> across = places_along(x, kept, start, level_);
      const std::vector<std::uint32_t> up = places_along(y, kept, start, level_);
      for (std::size_t i = 0; i < across.size(); ++i) {
        if (formats::is_kept(kept, start + i) && met.is_new(std::uint64_t{across[i]} << 32 | up[i]))
          found[job].push_back(glm::bitfieldInterleave(across[i], up[i]));
      }
      std::ranges::sort(found[job]);
    });
    for (const std::vector<std::uint64_t>& more : found)
      std::ranges::inplace_merge(cells_, cells_.insert(cells_.end(), more.begin(), more.end()));
    drop_repeats(cells_);
    if (cells_.size() > max_cells) met.forget();
    while (cells_.size() > max_cells) coarsen();
  }
}

std::optional<Density> Coverage::density(std::uint64_t points, const Bounds& box, const CoordinateSystem& crs) const {
  // Cells never join across an axis, so four may remain however large they grow.
  constexpr std::size_t quadrants = 4;
  Coverage coarse = *this;
  while (coarse.cells_.size() > std::max(points / least_points_in_cell, quadrants)) coarse.coarsen();

  // Cut to the box, so that a tile's edges add nothing.
  const double side = std::ldexp(1.0, coarse.level_);
  const auto within = [&](std::uint32_t place, std::size_t axis) {
    const double start = side * static_cast<std::int32_t>(place);
    return std::min(start + side, box.max[axis]) - std::max(start, box.min[axis]);
  };
  Density density{.unit = crs.horizontal_unit()};
  for (const std::uint64_t cell : coarse.cells_) {
    const auto places = glm::bitfieldDeinterleave(cell);
    density.area += within(places.x, 0) * within(places.y, 1);
  }
  if (density.unit && density.unit->is_angle) {
    density.area *= square_degree(crs, box);
    density.unit = metre();
  }
  density.value = static_cast<double>(points) / density.area;
  if (points < quadrants * least_points_in_cell || !std::isnormal(density.value) || density.value < 0)
    return std::nullopt;
  return density;
}

}  // namespace cloudsieve
