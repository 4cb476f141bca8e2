#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace cloudsieve {

/// Memory that frees itself in the way it was got.
using Allocation = std::shared_ptr<std::byte>;

/// Scratch memory for one stream. What is given back is kept for the next taker, so a repeated frame allocates nothing.
/// It may be given back while queued work still uses it, because its next use queues behind that work.
class Arena {
 public:
  explicit Arena(std::function<Allocation(std::size_t)> allocate) : allocate_(std::move(allocate)) {}

  std::byte* take(std::size_t bytes);
  void give_back(const void* memory) noexcept;
  /// Frees the large pieces that are not in use: a load needs gigabytes that frames do not.
  void trim();

 private:
  struct Piece {
    Allocation memory;
    std::size_t bytes;
    bool in_use;
  };
  std::function<Allocation(std::size_t)> allocate_;
  std::vector<Piece> pieces_;
};

/// An uninitialised array from an arena, for the length of a scope.
template <class T>
class Scratch {
 public:
  Scratch(Arena& arena, std::size_t count)
      : data_(reinterpret_cast<T*>(arena.take(count * sizeof(T))), GiveBack{&arena}) {}

  [[nodiscard]] T* data() const { return data_.get(); }

 private:
  struct GiveBack {
    Arena* arena;
    void operator()(const T* memory) const { arena->give_back(memory); }
  };
  std::unique_ptr<T, GiveBack> data_;
};

}  // namespace cloudsieve
