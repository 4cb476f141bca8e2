#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "formats/scratch_space.hpp"

namespace cloudsieve::formats::copc {

/// Records of one size, in memory.
struct Records {
  static constexpr std::size_t block_points = 1 << 16;

  std::size_t width = 0;
  std::size_t size = 0;
  std::vector<std::string> blocks;  ///< All but the last are full.

  [[nodiscard]] const char* at(std::size_t point) const {
    return &blocks[point / block_points][point % block_points * width];
  }
};

/// Holds a file's records until the last has come, and then gives them back in groups that each fit in memory.
class RecordStore {
 public:
  /// Beyond so many points, all are put aside: in `spare_bytes` of memory, and then in the scratch folder.
  RecordStore(std::size_t width, std::uint64_t most_points, std::uint64_t spare_bytes)
      : held_{width}, most_points_(most_points), scratch_(spare_bytes) {}

  /// Full blocks, but for the very last.
  void add(std::vector<std::string> blocks);

  /// `group_of` numbers each record's group. The groups come in the order of those numbers, and each has its records
  /// in the order in which they were added. Empty ones are left out. Only once.
  void each_group(std::size_t groups, const std::function<std::size_t(const char* record)>& group_of,
                  const std::function<void(std::size_t group, const Records&)>& visit);

 private:
  struct Run {
    std::size_t block;
    std::size_t first;
    std::size_t size;
  };

  void spill();
  [[nodiscard]] Records load(std::span<const Run> runs) const;

  Records held_;
  std::uint64_t most_points_;
  ScratchSpace scratch_;
  std::size_t spilled_ = 0;  ///< Blocks.
};

}  // namespace cloudsieve::formats::copc
