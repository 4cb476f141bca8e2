#pragma once

#include <vector>

#include "compute/algorithms.hpp"
#include "compute/spatial/point_set.hpp"
#include "core/progress.hpp"

namespace cloudsieve {

/// Groups are ranked from 1 by falling size, and on a tie by their earliest point in the file.
struct GroupsOfSize {
  std::uint32_t size;
  std::uint32_t last_rank;
};

/// Groups of points that are joined by short links.
class Clusters : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Links the points that are at most `radius` apart, and writes the size and the rank of each point's group. Returns
  /// every size that occurs, the greatest first. `file_order` is as for voxels. It waits for the device, and `progress`
  /// may throw to stop it.
  virtual std::vector<GroupsOfSize> find(PointSet& set, double radius, const std::uint32_t* file_order,
                                         std::uint32_t* sizes, std::uint32_t* ranks, const Progress& progress) = 0;

  /// In an int32 column of so many blocks, numbers the `count` ranks after `skipped` from 0, and gives the rest -1.
  virtual void number(const ColumnView& ranks, std::uint32_t blocks, std::uint32_t skipped, std::uint32_t count,
                      const ColumnView& numbers) = 0;
};

}  // namespace cloudsieve
