#include "steps/alignment/pyramid.hpp"

#include <algorithm>
#include <numeric>

#include "compute/spatial/normals.hpp"

namespace cloudsieve {
namespace {

/// A level may have four times the patches that were asked for, and each should still have a few points.
constexpr std::uint32_t points_to_a_patch = 10;
/// With fewer, a level shows no shape.
constexpr std::uint32_t fewest_patches = 150;
constexpr int normal_neighbours = 8;

/// Round most of the points, and as far again on every side: room for a turn, but not for a far stray.
Bounds surroundings(Device& device, Pairing& pairing, const PointSet& set, double reach) {
  const PointSample sample = pairing.sample(set, everywhere, 2048);
  std::vector<Position> points(sample.count);
  device.download(points.data(), sample.positions.get(), points.size() * sizeof(Position));
  Bounds box{};
  double side = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::ranges::sort(points, {}, [&](const Position& point) { return point[axis]; });
    box.min[axis] = points[points.size() / 50][axis];
    box.max[axis] = points[points.size() - 1 - points.size() / 50][axis];
    side = std::max(side, box.max[axis] - box.min[axis]);
  }
  // A reach without limit must not cost the frame its digits.
  const double margin = std::clamp(reach, side, 100 * side);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.min[axis] -= margin;
    box.max[axis] += margin;
  }
  return box;
}

/// A sorted sample, and then its patches, as the cells of one level after another.
class Cells {
 public:
  explicit Cells(std::vector<std::uint8_t> starting_levels) : starting_levels_(std::move(starting_levels)) {
    for (const std::uint8_t levels : starting_levels_) ++counts_[levels];
  }

  [[nodiscard]] std::uint32_t count_at(int level) const {
    return std::accumulate(counts_.begin() + level + 1, counts_.end(), 0U);
  }

  /// Where this level's cells start among those of the level before, and then the end.
  std::vector<std::uint32_t> merge_into(int level) {
    std::vector<std::uint32_t> starts;
    const auto count = static_cast<std::uint32_t>(starting_levels_.size());
    for (std::uint32_t i = 0; i < count; ++i) {
      if (starting_levels_[i] > level) starts.push_back(i);
    }
    starts.push_back(count);
    std::erase_if(starting_levels_, [&](int levels) { return levels <= level; });
    return starts;
  }

 private:
  std::vector<std::uint8_t> starting_levels_;
  std::array<std::uint32_t, LocalFrame::levels + 1> counts_{};  ///< Of the sample's points, by their starting levels.
};

int finest_level(const Cells& cells, std::uint32_t patches) {
  const std::uint32_t points = cells.count_at(0);
  const std::uint32_t wanted = std::min(patches, points - points / 4);
  int level = 0;
  while (level + 1 < LocalFrame::levels && cells.count_at(level + 1) >= wanted) ++level;
  return level;
}

void add_normals(Device& device, Patches& patches, const Progress& progress) {
  const std::size_t count = patches.count;
  patches.normals = device.allocate(3 * count * sizeof(float));
  auto* normals = reinterpret_cast<float*>(patches.normals.get());
  algorithms_for<Normals>(device)->estimate(patches.indexed.emplace(patches.centroids, patches.count),
                                            normal_neighbours, {}, {normals, normals + count, normals + 2 * count},
                                            progress);
}

}  // namespace

Pyramid make_pyramid(Device& device, const PointSet& moving, const PointSet& reference, double reach, Fineness fineness,
                     const Progress& progress) {
  const auto pairing = algorithms_for<Pairing>(device);
  Bounds region = surroundings(device, *pairing, moving, reach);
  const Bounds other = surroundings(device, *pairing, reference, reach);
  Pyramid pyramid;
  LocalFrame& frame = pyramid.frame;
  double half_side = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    region.min[axis] = std::max(region.min[axis], other.min[axis]);
    region.max[axis] = std::min(region.max[axis], other.max[axis]);
    frame.centre[axis] = region.min[axis] / 2 + region.max[axis] / 2;
    half_side = std::max(half_side, region.max[axis] / 2 - region.min[axis] / 2);
  }
  if (!(half_side > 1e-200 && half_side < 1e200)) return {};
  frame.unit = std::ldexp(2.0, std::ilogb(half_side));

  std::vector<SortedSample> samples;
  std::vector<Cells> cells;
  for (const PointSet* set : {&moving, &reference}) {
    if (progress) progress(0);
    PointSample sample = pairing->sample(*set, region, points_to_a_patch * fineness.patches);
    if (sample.count == 0) return {};
    samples.push_back(pairing->sort(std::move(sample), frame));
    cells.emplace_back(std::move(samples.back().starting_levels));
  }

  int level = finest_level(cells[0], fineness.patches);
  pyramid.levels.push_back({LocalFrame::cell_at(level),
                            pairing->patches_of(samples[0], frame, cells[0].merge_into(level)),
                            pairing->patches_of(samples[1], frame, cells[1].merge_into(level))});
  for (++level; level < LocalFrame::levels && LocalFrame::cell_at(level) * frame.unit <= fineness.coarsest_cell &&
                std::min(cells[0].count_at(level), cells[1].count_at(level)) >= fewest_patches;
       ++level) {
    const Pyramid::Level& finer = pyramid.levels.back();
    pyramid.levels.push_back({LocalFrame::cell_at(level), pairing->patches_of(finer.moving, cells[0].merge_into(level)),
                              pairing->patches_of(finer.reference, cells[1].merge_into(level))});
  }
  for (Pyramid::Level& each : pyramid.levels) {
    add_normals(device, each.moving, part_of(progress, 0, 0));
    add_normals(device, each.reference, part_of(progress, 0, 0));
  }
  return pyramid;
}

}  // namespace cloudsieve
