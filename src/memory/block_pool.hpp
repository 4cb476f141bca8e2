#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "memory/arena.hpp"

namespace cloudsieve {

/// Keeps small blocks that have been freed for the next taker. A search over a lidar frame takes dozens, and the
/// driver's calls for them would take longer than its work. Any thread may use it.
class BlockPool : public std::enable_shared_from_this<BlockPool> {
 public:
  struct Limits {
    std::size_t block_bytes;
    std::size_t idle_bytes;
  };

  /// `allocate` gives null when memory has run out. `settle` returns once no queued work uses a block any more.
  BlockPool(std::function<Allocation(std::size_t)> allocate, std::function<void()> settle, Limits limits)
      : allocate_(std::move(allocate)), settle_(std::move(settle)), limits_(limits) {}

  /// Null if there is no memory, even without the idle blocks. A block may outlive the pool.
  Allocation take(std::size_t bytes);

 private:
  void clear();
  Allocation take_idle(std::size_t bytes);
  void give_back(Allocation block, std::size_t bytes) noexcept;

  std::function<Allocation(std::size_t)> allocate_;
  std::function<void()> settle_;
  Limits limits_;
  std::mutex mutex_;
  std::multimap<std::size_t, Allocation> idle_;
  std::size_t idle_bytes_ = 0;
};

}  // namespace cloudsieve
