#include "memory/gpu_failure.hpp"

#include <string_view>

#include "memory/cuda_device.hpp"

namespace cloudsieve {

bool is_out_of_gpu_memory(const std::exception& error) {
  // Thrust's exception is not ours to include here, and its text names the status.
  return dynamic_cast<const OutOfGpuMemory*>(&error) != nullptr ||
         std::string_view(error.what()).find("cudaErrorMemoryAllocation") != std::string_view::npos;
}

std::optional<std::string> obstacle_to_present_gpu() {
  if constexpr (built_with_cuda) {
    if (has_cuda_gpu()) return obstacle_to_cuda(/*interop=*/false);
  }
  return std::nullopt;
}

}  // namespace cloudsieve
