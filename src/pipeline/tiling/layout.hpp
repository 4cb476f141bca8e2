#pragma once

#include <span>
#include <vector>

#include "pipeline/tiling/rectangle.hpp"

namespace cloudsieve::tiling {

struct Tile {
  Rectangle own;
  Rectangle seen;  ///< With its margin.
};

struct TileRule {
  double most_samples;  ///< In a tile and its margin.
  /// How far a search reaches. If only it can tell, this is 0, and the margin gets a share of the tile's points.
  double radius;
  double precision;  ///< Of a coordinate, for its size.
};

/// Halves the plane at the samples' medians. A tile stays too large where its margin, or a heap in one spot, makes it
/// so.
std::vector<Tile> lay_tiles(std::span<const Xy> samples, const TileRule& rule);

}  // namespace cloudsieve::tiling
