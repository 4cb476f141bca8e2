#include "compute/spatial/terrain/terrain.hpp"

#include "compute/spatial/neighbours.hpp"
#include "compute/spatial/terrain/gridding.hpp"
#include "compute/spatial/terrain/low_outliers.hpp"
#include "compute/spatial/terrain/opening.hpp"
#include "compute/spatial/terrain/refining.hpp"
#include "compute/spatial/terrain/surface.hpp"

namespace cloudsieve {
namespace {

using namespace terrain;

/// How far a point may be from the surface for each unit of its slope, in cells. It is Pingel's elevation scalar.
constexpr float slope_allowance = 1.25F;
/// With these, the coarsest cells are 256 wide.
constexpr int levels_for_heights = 8;

void flag(Device& device, std::uint32_t count, const PointsWithKeys& points, std::uint8_t* flags) {
  for_each_index(device, count, [=] DEVICE(std::uint32_t i) {
    const std::uint32_t width = size_of(points.type);
    const Key bits = width == 1   ? reinterpret_cast<const std::uint8_t*>(points.values)[i]
                     : width == 2 ? reinterpret_cast<const std::uint16_t*>(points.values)[i]
                     : width == 4 ? reinterpret_cast<const std::uint32_t*>(points.values)[i]
                                  : reinterpret_cast<const std::uint64_t*>(points.values)[i];
    if (points.keys.holds(KeyCodec<Key>(points.type).key(bits)) != points.is_inverted) flags[i] = 1;
  });
}

Surface ground_surface(Device& device, const Pyramid& pyramid, const Floor& floor) {
  const Raster<Sample> ground(device, floor.grid);
  for_each_cell(device, floor.grid, [=, ground = ground.data()] DEVICE(Cell cell) {
    ground[cell] = floor.cover[cell] == Cover::ground ? floor.lowest[cell] : Sample{};
  });
  return surface_through(device, pyramid, ground.data());
}

/// The lowest points' heights, with the small gaps between them filled.
Raster<float> inpainted(Device& device, const Pyramid& pyramid, const Floor& floor, const Sample* nearest) {
  Raster<float> heights = ground_surface(device, pyramid, floor).heights;
  for_each_cell(device, floor.grid, [=, heights = heights.data()] DEVICE(Cell cell) {
    if (!nearest[cell].exists()) heights[cell] = no_height;
    if (floor.cover[cell] == Cover::ground) heights[cell] = floor.lowest[cell].z;
  });
  return heights;
}

Surface filtered(Device& device, const Pyramid& pyramid, const Sample* lowest, const GroundFilter& filter,
                 const Progress& progress) {
  const Grid grid = *pyramid[0];
  const Scratch<Offset> offsets = to_device<Offset>(device, spiral());
  const std::array covers{Raster<Cover>(device, grid), Raster<Cover>(device, grid)};
  Floor floor{grid, offsets.data(), lowest, covers[0].data()};
  Cover* spare = covers[1].data();
  reject_low_outliers(device, pyramid, floor);
  {
    const Raster<Sample> nearest = nearest_points(device, floor);
    reject_by_opening(device, floor, inpainted(device, pyramid, floor, nearest.data()), filter.window,
                      static_cast<float>(filter.slope), part_of(progress, 0.1, 0.5));
    reject_roofs(device, floor, nearest.data(), filter.window);
    regrow_ground(device, floor, spare, nearest.data(), filter.window, part_of(progress, 0.6, 0.9));
  }
  reject_spikes(device, floor, spare);
  return ground_surface(device, pyramid, floor);
}

struct ThrustTerrain final : Terrain {
  using Terrain::Terrain;

  std::uint32_t find_ground(PointSet& set, const GroundFilter& filter, std::span<const PointsWithKeys> left_out,
                            float* heights, float* scores, const Progress& progress) override {
    const std::uint32_t count = set.size();
    if (count == 0) return 0;
    const Scratch<std::uint8_t> is_left_out(device_.arena(), count);
    device_.fill(is_left_out.data(), 0, count);
    for (const PointsWithKeys& points : left_out) flag(device_, count, points, is_left_out.data());
    const Locator locator(set, filter.cells, is_left_out.data());

    // The coarsest cells span the hole that the widest object leaves.
    const int levels = std::max(static_cast<int>(std::bit_width(static_cast<unsigned>(filter.window))), 5);
    const Pyramid pyramid = pyramid_for(device_, locator, levels, part_of(progress, 0, 0.05));
    const Raster<Sample> lowest = lowest_points(device_, locator, *pyramid[0], part_of(progress, 0.05, 0.25));
    const Surface surface = filtered(device_, pyramid, lowest.data(), filter, part_of(progress, 0.25, 0.9));

    const Scratch<std::uint32_t> unplaced = counter(device_);
    for (float* values : {heights, scores}) device_.fill(values, 0xFF, count * sizeof(float));
    const auto unit = static_cast<float>(1 / locator.per_height);
    const auto score = [=, ground = surface.view()] DEVICE(const Located& located) {
      const Patch patch = ground.at(ground.grid.cell_at(located.place), located.point.x, located.point.y);
      const float height = located.point.z - patch.height;
      if (std::isnan(height)) {
        scores[located.index] = HUGE_VALF;
        return;
      }
      const float slope = Vector{patch.gradient.x, patch.gradient.y}.run();
      heights[located.index] = height * unit;
      scores[located.index] = std::max(std::abs(height) - slope_allowance * slope, 0.0F) * unit;
    };
    for_each_located(device_, locator, part_of(progress, 0.9, 1), score, unplaced.data());
    return device_.download(unplaced.data());
  }

  bool heights_above(PointSet& set, const TerrainCells& cells, const std::uint8_t* is_ground, float* heights,
                     const Progress& progress) override {
    if (set.size() == 0) return false;
    const Locator locator(set, cells);
    const Pyramid pyramid = pyramid_for(device_, locator, levels_for_heights, part_of(progress, 0, 0.2));
    const Surface surface = surface_through(
        device_, pyramid, mean_points(device_, locator, *pyramid[0], is_ground, part_of(progress, 0.2, 0.5)).data());
    if (measure(locator, surface.view(), is_ground, heights, part_of(progress, 0.6, 0.9)) == 0) return true;
    if (!algorithms_for<Neighbours>(device_)->heights_above(set, is_ground, heights, part_of(progress, 0.9, 0.98)))
      return false;
    // That search has moved the points.
    measure(Locator(set, cells), surface.view(), is_ground, heights, part_of(progress, 0.98, 1));
    return true;
  }

  /// Returns how many points have no surface under them. Their heights are left alone.
  std::uint32_t measure(const Locator& locator, const SurfaceView& ground, const std::uint8_t* is_ground,
                        float* heights, const Progress& progress) {
    const Scratch<std::uint32_t> missed = counter(device_);
    const auto unit = static_cast<float>(1 / locator.per_height);
    const auto one = [=, missed = missed.data()] DEVICE(const Located& located) {
      const float under = ground.at(ground.grid.cell_at(located.place), located.point.x, located.point.y).height;
      if (std::isnan(under)) {
        add_to(missed, 1U);
      } else {
        heights[located.index] = is_ground[located.index] != 0 ? 0 : (located.point.z - under) * unit;
      }
    };
    for_each_located(device_, locator, progress, one, missed.data());
    return device_.download(missed.data());
  }
};

}  // namespace

template <>
std::unique_ptr<Terrain> make_algorithms<Terrain, this_system>(Device& device) {
  return std::make_unique<ThrustTerrain>(device);
}

}  // namespace cloudsieve
