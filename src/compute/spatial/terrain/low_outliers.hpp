#pragma once

// An opening spreads a false low point over all the ground around it, so those go first. Depth alone does not tell
// them from the few points that reach a forest's floor. What does is that they lie under something smooth, or have no
// peers at their own level further off.

#include "compute/spatial/terrain/samples.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain {

/// Whether the cell is a hole in an even surface: below the line between its neighbours in every direction, which a
/// ditch is not, while most of those lines meet, which in a canopy they do not.
HOST_DEVICE inline bool is_pit(const Floor& floor, Cell cell) {
  constexpr float depth = 0.7F;
  constexpr float roughness = 0.3F;
  std::array<float, line_count> lids{};
  for (int line = 0; line < line_count; ++line) {
    const Offset way = along_line(line);
    const Cell ahead = floor.grid.beside(cell, way.x, way.y);
    const Cell behind = floor.grid.beside(cell, -way.x, -way.y);
    lids[line] = (floor.lowest[ahead].z + floor.lowest[behind].z) / 2 - floor.lowest[cell].z;
    if (!(lids[line] > roughness)) return false;
  }
  for (const float lid : lids) {
    int alike = 0;
    for (const float other : lids) alike += std::abs(other - lid) < roughness / 2 ? 1 : 0;
    if (lid > depth && alike >= line_count - 1) return true;
  }
  return false;
}

/// A point is an outlier if few of the blocks of cells around its own come down to its level.
struct PeerTest {
  static constexpr int fewest_blocks = 8;
  static constexpr float slope = 0.15F;  ///< By which a peer may be higher, the further off it is.

  int level;   ///< Of the blocks, in the pyramid.
  int radius;  ///< In blocks.
  float depth;
  int percent;        ///< Of the blocks, that are too few,
  int rough_percent;  ///< and the same under a canopy, where only a few blocks have any ground.

  /// Whether hardly any of the blocks around lie on the line between their neighbours, as those of ground or roofs do.
  [[nodiscard]] HOST_DEVICE bool is_rough(const Grid& blocks, const float* least, Cell block) const {
    constexpr float straight = 0.5F;
    int lines = 0;
    int even = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        const Cell middle = blocks.beside(block, dx, dy);
        for (int x = 0; x < 2; ++x) {
          const float bend =
              least[blocks.beside(middle, x, 1 - x)] + least[blocks.beside(middle, -x, x - 1)] - 2 * least[middle];
          lines += std::isnan(bend) ? 0 : 1;
          even += std::abs(bend) < straight ? 1 : 0;
        }
      }
    }
    return 10 * even <= lines;
  }

  [[nodiscard]] HOST_DEVICE bool fails(const Grid& blocks, const float* least, Cell block, float z) const {
    int count = 0;
    int peers = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        const float other = least[blocks.beside(block, dx, dy)];
        if (std::isnan(other) || (dx == 0 && dy == 0)) continue;
        ++count;
        peers += other - z <= depth + slope * std::sqrt(static_cast<float>((dx * dx + dy * dy) << 2 * level)) ? 1 : 0;
      }
    }
    if (count < fewest_blocks || 100 * peers > percent * count) return false;
    return 100 * peers < rough_percent * count || !is_rough(blocks, least, block);
  }
};

/// The least height of the ground in each cell of a level of the pyramid.
inline Raster<float> least_heights(Device& device, const Pyramid& pyramid, const Floor& floor, int level) {
  const Grid blocks = *pyramid[level];
  Raster<float> least(device, blocks);
  for_each_cell(device, blocks, [=, least = least.data()] DEVICE(Cell block) {
    const Place place = blocks.place_of(block);
    const Cell first = floor.grid.cell_at({place.x << level, place.y << level});
    float z = no_height;
    for (int i = 0; i < 1 << 2 * level; ++i) {
      const Cell cell = first + (i >> level) * tile_side + i % (1 << level);
      if (floor.cover[cell] == Cover::ground && !(z < floor.lowest[cell].z)) z = floor.lowest[cell].z;
    }
    least[block] = z;
  });
  return least;
}

/// Takes every cell with a point for ground, the low outliers apart.
inline void reject_low_outliers(Device& device, const Pyramid& pyramid, const Floor& floor) {
  for_each_cell(device, floor.grid, [=] DEVICE(Cell cell) {
    floor.cover[cell] = !floor.lowest[cell].exists() ? Cover::nothing
                        : is_pit(floor, cell)        ? Cover::object
                                                     : Cover::ground;
  });
  // The deep clumps that a second bounce leaves, and then single points.
  for (const PeerTest test : {PeerTest{3, 3, 5, 25, 5}, PeerTest{2, 2, 1, 10, 0}}) {
    const Grid blocks = *pyramid[test.level];
    const Raster<float> least = least_heights(device, pyramid, floor, test.level);
    for_each_cell(device, blocks, [=, least = least.data()] DEVICE(Cell block) {
      if (std::isnan(least[block]) || !test.fails(blocks, least, block, least[block])) return;
      const Place place = blocks.place_of(block);
      const Cell first = floor.grid.cell_at({place.x << test.level, place.y << test.level});
      for (int i = 0; i < 1 << 2 * test.level; ++i) {
        const Cell cell = first + (i >> test.level) * tile_side + i % (1 << test.level);
        if (floor.cover[cell] == Cover::ground && test.fails(blocks, least, block, floor.lowest[cell].z))
          floor.cover[cell] = Cover::object;
      }
    });
  }
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE::terrain
