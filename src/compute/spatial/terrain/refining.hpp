#pragma once

// An opening shaves ridges, embankments and the edges of terraces, and leaves what is low. These put both right, from
// the points' own positions. Each pass reads one array of verdicts and writes another.

#include "compute/spatial/terrain/walls.hpp"
#include "core/progress.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain {

inline constexpr int growth_rounds = 12;
inline constexpr int growth_radius = 5;
inline constexpr int growth_neighbours = 12;
inline constexpr int fewest_leads = 3;
/// The scatter of a scan of bare earth.
inline constexpr float ground_noise = 0.2F;

/// How far the ground may stray from its course over a distance.
constexpr float ground_tolerance(float run) { return ground_noise + 0.1F * run; }

/// Of the ground about a cell's point, on its own side of any step.
HOST_DEVICE inline Gradient ground_gradient(const Floor& floor, Cell cell) {
  constexpr float doubt = 0.3F;
  const Vector own = floor.lowest[cell].point();
  PlaneFit fit;
  fit.add({});
  floor.for_nearest(cell, growth_radius, growth_neighbours, [&](Cell other, const Vector& point) {
    const Vector way = point - own;
    if (floor.cover[other] != Cover::ground || std::abs(way.z) > way.run() + ground_noise) return false;
    fit.add(way);
    return true;
  });
  return fit.gradient(doubt);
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

/// Gives back to the ground what carries on from it smoothly, but does not run out along a bridge.
inline void regrow_ground(Device& device, Floor& floor, Cover*& spare, const Walls& walls, const Progress& progress) {
  const Raster<Gradient> slopes(device, floor.grid);
  Gradient* gradients = slopes.data();
  for_each_cell(device, floor.grid, [=] DEVICE(Cell cell) {
    if (floor.cover[cell] == Cover::ground) gradients[cell] = ground_gradient(floor, cell);
  });
  for (int round = 0; round < growth_rounds; ++round) {
    for_each_cell(device, floor.grid, [=, next = spare] DEVICE(Cell cell) {
      next[cell] = floor.cover[cell];
      if (floor.cover[cell] != Cover::object || !continues_ground(floor, gradients, cell)) return;
      next[cell] = walls.flank(cell) ? Cover::bridge : Cover::ground;
      gradients[cell] = ground_gradient(floor, cell);
    });
    std::swap(floor.cover, spare);
    device.wait();
    if (progress) progress((round + 1.0) / growth_rounds);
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
