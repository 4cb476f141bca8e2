#pragma once

#include "pipeline/reference.hpp"
#include "pipeline/shared_engine.hpp"
#include "pipeline/tiling/found.hpp"

namespace cloudsieve::tiling {

/// The cloud that a step compares with: held whole, or spilled if it is too large for that.
struct TiledReference {
  std::shared_ptr<Reference> whole;
  const Spill* spill = nullptr;
  std::string name;
  CoordinateSystem crs;
  std::vector<std::string> warnings;
};

struct TileSearch {
  const Planned& step;
  const Spill& spill;
  TiledReference reference;
  SharedEngine& engine;
  std::uint64_t most_points;  ///< A tile that has more, with its margin, is refused.
};

struct SearchedTile {
  std::vector<TileRows> own;
  std::vector<TileRows> margin;
  std::vector<std::uint32_t> ranks;
  std::vector<Column> columns;  ///< What the search writes. Only the tile's own rows have what the whole would give.
  std::vector<std::string> warnings;
};

/// The fields that a plan's search writes.
std::vector<Field> searched_fields(const Plan& plan);

/// A point whose nearest may lie beyond the margin is searched again, among those that truly are its nearest.
SearchedTile search_tile(const TileSearch& search, const Tile& tile, const Progress& progress);

}  // namespace cloudsieve::tiling
