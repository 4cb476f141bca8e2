#pragma once

// An octree of levels of detail. A node has one point from each cell of a grid over its cube, less those that its
// ancestors have, and a leaf has all the rest.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "compute/algorithms.hpp"

namespace cloudsieve {

/// A node's grid is two to this power cells wide. A wider one would make a small crop read more of the coarse levels.
inline constexpr int octree_grid_bits = 6;

/// In a list of them, each comes after its children, and the leaves are in the order of their codes and leave no gap.
struct OctreeNode {
  std::uint64_t first_code = 0;  ///< Of its cube, along the Morton curve.
  std::uint32_t parent = 0;
  std::uint8_t level = 0;
  bool is_leaf = true;
};

class Octrees : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Sorts points into the nodes, by their Morton codes. They are all those of some leaves in a row, and `before` is
  /// the greatest code in the leaves before those. `order` gets their numbers node by node: a leaf's in their own
  /// order, which compresses best, and any other's by their codes. Returns where each node's begin, and then their end.
  virtual std::vector<std::uint32_t> place(std::span<const OctreeNode> nodes, std::span<const std::uint64_t> codes,
                                           std::optional<std::uint64_t> before, std::uint32_t* order) = 0;
};

}  // namespace cloudsieve
