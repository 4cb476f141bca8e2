#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "memory/device.hpp"

namespace cloudsieve::formats::laz {

/// Copies to and from a device beside its other work, for many threads at once. The bytes pass through pinned pieces,
/// which are few and small, since pinning memory takes longer than filling it. A copy is done when its call returns.
class Staging {
 public:
  static constexpr std::size_t piece_bytes = std::size_t{1} << 20;

  explicit Staging(std::unique_ptr<Device> queue);

  /// `fill` makes the bytes from `offset` on, a piece at a time.
  void upload(void* to, std::size_t bytes, const std::function<void(std::span<char> piece, std::size_t offset)>& fill);
  void upload(void* to, const void* from, std::size_t bytes);

  /// `take` gets the bytes in order, a piece at a time.
  void download(const void* from, std::size_t bytes, const std::function<void(std::string_view piece)>& take);
  void download(void* to, const void* from, std::size_t bytes);

 private:
  struct Piece {
    char* bytes;
    std::unique_ptr<Event> copied;
  };
  class Loan;

  std::unique_ptr<Device> queue_;
  Allocation pinned_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Piece> free_;
};

}  // namespace cloudsieve::formats::laz
