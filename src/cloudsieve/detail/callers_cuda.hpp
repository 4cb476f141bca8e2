#pragma once

// The caller's own CUDA streams, pointers and choice of GPU. In a build without CUDA, no cloud has a use for these.

#include <cstddef>
#include <memory>
#include <optional>

namespace cloudsieve::v1::detail {

int current_gpu();

/// Selects a GPU, and at its end the one before. With -1 it does not touch CUDA.
class GpuScope {
 public:
  explicit GpuScope(int gpu);
  ~GpuScope();
  GpuScope(const GpuScope&) = delete;
  GpuScope& operator=(const GpuScope&) = delete;

 private:
  int before_ = -1;
};

/// A place in one stream, which other streams or the host can wait for.
class StreamMark {
 public:
  /// Makes what is queued on `later` from now on wait for what has been queued on `earlier`.
  void order(void* earlier, void* later);
  /// Copies to the host once the latest `earlier` is done, and waits for that.
  void download(void* to, const void* from, std::size_t bytes) const;

 private:
  std::shared_ptr<void> event_;
};

struct DeviceAddress {
  int gpu;
  bool is_managed;          ///< Then the host and every GPU can read it.
  std::size_t bytes_below;  ///< In its allocation.
  std::size_t bytes_from;
};

/// Nothing for host memory, or where there is no GPU.
std::optional<DeviceAddress> locate(const void* pointer);

}  // namespace cloudsieve::v1::detail
