#pragma once

// A surface through scattered samples. Holes are filled from a pyramid of their means, from the top down, and relaxed
// at each level. Slopes are carried with heights, so a plane comes out as it went in, across a hole and past an edge.

#include "compute/spatial/terrain/samples.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain {

struct Patch {
  float height = no_height;
  Gradient gradient;
};

struct SurfaceView {
  Grid grid;
  const float* heights;  ///< At the cells' centres. NaN where no level has a sample nearby.
  const Gradient* gradients;

  /// Bilinear, at (x, y) from the centre of `cell`. With `Extends`, each corner gives its own plane's height there.
  template <bool Extends = false>
  [[nodiscard]] HOST_DEVICE Patch at(Cell cell, float x, float y) const {
    Patch sum{0};
    float weights = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const int dx = corner % 2 * (x < 0 ? -1 : 1);
      const int dy = corner / 2 * (y < 0 ? -1 : 1);
      const Cell other = grid.beside(cell, dx, dy);
      if (std::isnan(heights[other])) continue;
      const float weight = (dx != 0 ? std::abs(x) : 1 - std::abs(x)) * (dy != 0 ? std::abs(y) : 1 - std::abs(y));
      const Gradient gradient = gradients[other];
      const float rise = Extends ? gradient.rise(x - static_cast<float>(dx), y - static_cast<float>(dy)) : 0;
      // As a difference, which rounds less than a height.
      sum.height += weight * (heights[other] - heights[cell] + rise);
      sum.gradient = {sum.gradient.x + weight * gradient.x, sum.gradient.y + weight * gradient.y};
      weights += weight;
    }
    if (weights == 0) return {};
    return {heights[cell] + sum.height / weights, {sum.gradient.x / weights, sum.gradient.y / weights}};
  }
};

struct Surface {
  Grid grid;
  Raster<float> heights;
  Raster<Gradient> gradients;

  Surface(Device& device, const Grid& cells) : grid(cells), heights(device, cells), gradients(device, cells) {}
  [[nodiscard]] SurfaceView view() const { return {grid, heights.data(), gradients.data()}; }
};

inline Raster<Sample> coarser_means(Device& device, const Grid& fine, const Grid& coarse, const Sample* samples) {
  Raster<Sample> means(device, coarse);
  for_each_cell(device, coarse, [=, means = means.data()] DEVICE(Cell cell) {
    const Cell first = first_child(fine, coarse, cell);
    PlaneFit children;
    for (int which = 0; which < 4; ++which) {
      const Sample& sample = samples[child(first, which)];
      if (sample.exists()) children.add(sample.point(which % 2, which / 2));
    }
    means[cell] = {};
    if (children.empty()) return;
    const Vector mean = children.mean();
    means[cell] = Sample::at({(mean.x - 0.5F) / 2, (mean.y - 0.5F) / 2, mean.z});
  });
  return means;
}

/// A cell with a sample gets the height that this has when it is moved to the centre along its neighbours' plane. Any
/// other gets the coarser surface's, or failing that, the plane's.
struct FirstGuess {
  Grid grid;
  const Sample* samples;
  SurfaceView coarser;  ///< Empty at the top.
  float* heights;
  Gradient* gradients;

  [[nodiscard]] HOST_DEVICE Patch inherited(Cell cell) const {
    // Beside an edge, the nearest samples are all in a row, and say nothing of the slope across it.
    if (coarser.heights == nullptr) return fitted(cell, {}, 2);
    const Place place = grid.place_of(cell);
    const auto quarter = [](std::int64_t number) { return number % 2 == 0 ? -0.25F : 0.25F; };
    const Patch patch = coarser.at<true>(coarser.grid.cell_at(place.coarser()), quarter(place.x), quarter(place.y));
    return {patch.height, {patch.gradient.x / 2, patch.gradient.y / 2}};
  }

  [[nodiscard]] HOST_DEVICE Patch fitted(Cell cell, Gradient expected, int radius = 1) const {
    constexpr float doubt = 0.05F;
    const Sample own = samples[cell];
    const float base = own.exists() ? own.z : 0;
    PlaneFit fit;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        const Sample& sample = samples[grid.beside(cell, dx, dy)];
        if (sample.exists()) fit.add(sample.point(dx, dy) - Vector{0, 0, base});
      }
    }
    if (fit.empty()) return {};
    const Gradient gradient = fit.gradient(doubt, expected);
    const Vector through = own.exists() ? own.point() : fit.mean();
    return {through.z - gradient.rise(through.x, through.y), gradient};
  }

  HOST_DEVICE void operator()(Cell cell) const {
    Patch patch = inherited(cell);
    if (samples[cell].exists() || coarser.heights == nullptr) patch = fitted(cell, patch.gradient);
    heights[cell] = patch.height;
    gradients[cell] = patch.gradient;
  }
};

/// Moves the cells without a sample toward the mean of their neighbours, and then takes the gradients from the heights.
inline void relax(Device& device, const Sample* samples, Surface& surface) {
  constexpr int rounds = 6;
  const Grid grid = surface.grid;
  Raster<float> next(device, grid);
  for (int round = 0; round < rounds; ++round) {
    for_each_cell(device, grid, [=, from = surface.heights.data(), to = next.data()] DEVICE(Cell cell) {
      const float own = to[cell] = from[cell];
      if (samples[cell].exists()) return;
      float pull = 0;
      for (int dx = 0; dx < 2; ++dx) {
        // In pairs, or an edge would flatten a slope.
        const float pair = (from[grid.beside(cell, dx, 1 - dx)] - own) + (from[grid.beside(cell, -dx, dx - 1)] - own);
        if (!std::isnan(pair)) pull += pair;
      }
      to[cell] = own + pull / 5;
    });
    std::swap(surface.heights, next);
  }
  for_each_cell(device, grid, [=, heights = surface.heights.data(), to = surface.gradients.data()] DEVICE(Cell cell) {
    const float x = (heights[grid.beside(cell, 1, 0)] - heights[grid.beside(cell, -1, 0)]) / 2;
    const float y = (heights[grid.beside(cell, 0, 1)] - heights[grid.beside(cell, 0, -1)]) / 2;
    if (!std::isnan(x + y)) to[cell] = {x, y};
  });
}

inline Surface surface_through(Device& device, std::span<const TiledGrid> pyramid, const Sample* samples) {
  const Grid grid = *pyramid[0];
  std::optional<Surface> coarser;
  if (pyramid.size() > 1)
    coarser = surface_through(device, pyramid.subspan(1), coarser_means(device, grid, *pyramid[1], samples).data());
  Surface surface(device, grid);
  for_each_cell(device, grid,
                FirstGuess{grid, samples, coarser ? coarser->view() : SurfaceView{}, surface.heights.data(),
                           surface.gradients.data()});
  relax(device, samples, surface);
  return surface;
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain
