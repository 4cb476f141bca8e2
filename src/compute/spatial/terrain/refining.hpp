#pragma once

// An opening shaves ridges, embankments and the edges of terraces, and leaves what is low. These put both right, from
// the points' own positions. Each pass reads one array of verdicts and writes another.

#include <climits>

#include "compute/spatial/terrain/walls.hpp"
#include "core/progress.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain {

inline constexpr int growth_radius = 5;
inline constexpr int growth_neighbours = 12;
inline constexpr int fewest_leads = 3;
/// The scatter of a scan of bare earth.
inline constexpr float ground_noise = 0.2F;

/// How far the ground may stray from its course over a distance.
constexpr float ground_tolerance(float run) { return ground_noise + 0.1F * run; }

/// Of the ground about a cell's point, on its own side of any step.
HOST_DEVICE inline Gradient fit_ground(const Floor& floor, Cell cell, Gradient expected) {
  constexpr float doubt = 0.3F;
  const Vector own = floor.lowest[cell].point();
  PlaneFit fit;
  fit.add({});
  floor.for_nearest(cell, growth_radius, growth_neighbours, [&](Cell other, const Vector& point) {
    const Vector way = point - own;
    const float step = std::abs(way.z - expected.rise(way.x, way.y));
    if (floor.cover[other] != Cover::ground || step > way.run() + ground_noise) return false;
    fit.add(way);
    return true;
  });
  return fit.gradient(doubt, expected);
}

/// A fit that expects level ground falls short on a mountainside, which a second one makes up for.
HOST_DEVICE inline Gradient ground_gradient(const Floor& floor, Cell cell) {
  constexpr float steep = 0.4F;
  const Gradient first = fit_ground(floor, cell, {});
  return Vector{first.x, first.y}.run() > steep ? fit_ground(floor, cell, first) : first;
}

/// Whether the ground at several of a point's neighbours leads to it, by going straight on, or level, or between.
HOST_DEVICE inline bool continues_ground(const Floor& floor, const Gradient* gradients, Cell cell) {
  const Vector own = floor.lowest[cell].point();
  int neighbours = 0;
  int leads = 0;
  floor.for_nearest(cell, growth_radius, growth_neighbours, [&](Cell other, const Vector& point) {
    ++neighbours;
    if (floor.cover[other] != Cover::ground) return true;
    const Vector way = own - point;
    const float rise = gradients[other].rise(way.x, way.y);
    const float tolerance = ground_tolerance(way.run());
    if (way.z > std::min(rise, 0.0F) - tolerance && way.z < std::max(rise, 0.0F) + tolerance) ++leads;
    return true;
  });
  // A sparse scan has fewer to ask.
  return leads >= (neighbours > 8 ? fewest_leads : fewest_leads - 1);
}

/// One round of giving back to the ground what carries on from it smoothly, but does not run out along a bridge.
struct Growth {
  Floor floor;
  Walls walls;
  Gradient* gradients;  ///< Of the ground.
  Cover* next;
  const std::uint32_t* is_due;  ///< A bit a cell: whether one near it became ground in the last round.
  std::uint32_t* is_due_next;
  std::uint32_t* grown;

  HOST_DEVICE void operator()(Cell cell) const {
    next[cell] = floor.cover[cell];
    if (floor.cover[cell] != Cover::object || (is_due[cell / 32] >> cell % 32 & 1) == 0) return;
    if (!continues_ground(floor, gradients, cell)) return;
    next[cell] = walls.flank(cell) ? Cover::bridge : Cover::ground;
    if (next[cell] == Cover::bridge) return;
    gradients[cell] = ground_gradient(floor, cell);
    add_to(grown, 1U);
    floor.for_nearest(cell, growth_radius, INT_MAX, [&](Cell other, const Vector& /*point*/) {
      if (floor.cover[other] == Cover::object) set_bits(is_due_next + other / 32, 1U << other % 32);
      return true;
    });
  }
};

/// An opening shaves a ridge a window deep on each side, and a round regains a cell or more.
inline void regrow_ground(Device& device, Floor& floor, Cover*& spare, const Sample* nearest, int window,
                          const Progress& progress) {
  const Raster<Gradient> gradients(device, floor.grid);
  for_each_cell(device, floor.grid, [=, gradients = gradients.data()] DEVICE(Cell cell) {
    if (floor.cover[cell] == Cover::ground) gradients[cell] = ground_gradient(floor, cell);
  });
  const std::size_t words = (floor.grid.count + std::size_t{1}) * tile_cells / 32;
  Scratch<std::uint32_t> is_due(device.arena(), words);
  Scratch<std::uint32_t> is_due_next(device.arena(), words);
  device.fill(is_due.data(), 0xFF, words * sizeof(std::uint32_t));
  const int rounds = 12 + window;
  for (int round = 0; round < rounds; ++round) {
    const Scratch<std::uint32_t> grown = counter(device);
    device.fill(is_due_next.data(), 0, words * sizeof(std::uint32_t));
    for_each_cell(device, floor.grid,
                  Growth{floor,
                         {floor.grid, nearest, window},
                         gradients.data(),
                         spare,
                         is_due.data(),
                         is_due_next.data(),
                         grown.data()});
    std::swap(floor.cover, spare);
    std::swap(is_due, is_due_next);
    if (device.download(grown.data()) == 0) break;
    if (progress) progress((round + 1.0) / rounds);
  }
}

/// Whether a point is above every line between two ground points on opposite sides of it. One on a ridge or an edge is
/// on the line that runs along that. The brink of a cliff is too ragged for any, so it only needs level ground behind
/// it.
HOST_DEVICE inline bool is_spike(const Floor& floor, Cell cell) {
  constexpr int most = 8;
  constexpr float height = 0.15F;
  constexpr float cliff = 2;
  constexpr float opposite_cosine = -0.7F;
  const Vector own = floor.lowest[cell].point();
  std::array<Vector, most> ways;
  std::array<float, most> runs;
  int count = 0;
  floor.for_nearest(cell, max_search_radius, most, [&](Cell other, const Vector& point) {
    if (floor.cover[other] != Cover::ground) return false;
    ways[count] = point - own;
    runs[count] = ways[count].run();
    ++count;
    return true;
  });
  bool is_brink = false;
  int level = 0;
  for (int i = 0; i < count; ++i) {
    is_brink = is_brink || -ways[i].z > runs[i] + cliff;
    level += -ways[i].z < ground_tolerance(runs[i]) ? 1 : 0;
  }
  if (is_brink && level >= fewest_leads) return false;

  int lines = 0;
  for (int a = 0; a < count; ++a) {
    for (int b = 0; b < a; ++b) {
      if (ways[a].x * ways[b].x + ways[a].y * ways[b].y >= opposite_cosine * runs[a] * runs[b]) continue;
      const float above = -(ways[a].z * runs[b] + ways[b].z * runs[a]) / (runs[a] + runs[b]);
      if (above < height) return false;
      ++lines;
    }
  }
  return lines >= 2;
}

inline void reject_spikes(Device& device, Floor& floor, Cover*& spare) {
  for_each_cell(device, floor.grid, [=, next = spare] DEVICE(Cell cell) {
    next[cell] = floor.cover[cell] == Cover::ground && is_spike(floor, cell) ? Cover::object : floor.cover[cell];
  });
  std::swap(floor.cover, spare);
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain
