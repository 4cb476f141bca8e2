#pragma once

// Joins the groups that links make in each tile, where a point of one tile's margin is in a group of another's too.

#include "compute/spatial/clusters.hpp"
#include "pipeline/tiling/found.hpp"

namespace cloudsieve::tiling {

struct SearchedTile;

/// Puts aside what joining needs of a tile, whose search has written a size and a rank.
void note_groups(ScratchSpace& scratch, const std::string& name, std::size_t number, const SearchedTile& tile);

/// Once every tile is noted and found. It holds 40 bytes for each group, and returns what Clusters::find() would.
std::vector<GroupsOfSize> join_groups(ScratchSpace& scratch, const std::string& name, const Spill& spill,
                                      const Found& found, std::span<const Tile> tiles);

/// After that, turns a tile's sizes and ranks into the whole cloud's.
Found::AmendFor joined_groups(const ScratchSpace& scratch, const std::string& name);

}  // namespace cloudsieve::tiling
