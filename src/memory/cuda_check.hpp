#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

#include "memory/gpu_failure.hpp"

namespace cloudsieve {

/// Throws unless a CUDA call succeeded. It also clears the error, which Thrust would later report as its own.
inline void check_cuda(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw OutOfGpuMemory("CUDA could not {}: out of GPU memory", action);
  throw Error("CUDA could not {}: {}", action, cudaGetErrorString(status));
}

}  // namespace cloudsieve
