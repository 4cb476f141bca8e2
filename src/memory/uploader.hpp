#pragma once

#include <memory>
#include <vector>

#include "memory/device.hpp"

namespace cloudsieve {

/// Copies unpinned host memory to a GPU at about the speed of the bus. CUDA stages such a copy on one core, which is
/// several times slower.
class Uploader {
 public:
  explicit Uploader(Device& device) : device_(device) {}

  /// Whether this is a large copy from unpinned memory to the GPU.
  static bool is_quicker(const void* to, const void* from, std::size_t bytes);
  /// As Device::copy.
  void copy(void* to, const void* from, std::size_t bytes);

 private:
  Device& device_;
  Allocation pinned_;
  /// For each piece of `pinned_`, when the GPU has read it.
  std::vector<std::unique_ptr<Event>> read_;
};

}  // namespace cloudsieve
