#include "memory/block_pool.hpp"

#include <algorithm>
#include <bit>

namespace cloudsieve {

Allocation BlockPool::take(std::size_t bytes) {
  const bool is_small = bytes <= limits_.block_bytes;
  // Few distinct sizes, so that a block fits the next frame's points too.
  if (is_small) bytes = std::bit_ceil(std::max<std::size_t>(bytes, 512));
  Allocation block = take_idle(bytes);
  if (!block) block = allocate_(bytes);
  if (!block) {
    clear();
    block = allocate_(bytes);
  }
  if (!block || !is_small) return block;
  std::byte* memory = block.get();
  return {memory, [pool = weak_from_this(), block = std::move(block), bytes](std::byte* /*memory*/) mutable {
            const Allocation freed = std::move(block);
            if (const auto alive = pool.lock()) alive->give_back(freed, bytes);
          }};
}

Allocation BlockPool::take_idle(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  auto node = idle_.extract(bytes);
  if (!node) return nullptr;
  idle_bytes_ -= bytes;
  return std::move(node.mapped());
}

void BlockPool::give_back(Allocation block, std::size_t bytes) noexcept {
  try {
    settle_();
    const std::scoped_lock lock(mutex_);
    // The largest go first, or sizes that nothing asks for any more would keep the others out for good.
    for (; idle_bytes_ + bytes > limits_.idle_bytes; idle_.erase(std::prev(idle_.end())))
      idle_bytes_ -= idle_.rbegin()->first;
    idle_.emplace(bytes, std::move(block));
    idle_bytes_ += bytes;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the block is freed instead.
  }
}

void BlockPool::clear() {
  const std::scoped_lock lock(mutex_);
  idle_.clear();
  idle_bytes_ = 0;
}

}  // namespace cloudsieve
