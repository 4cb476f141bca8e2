#include "memory/kernel_probe.hpp"

namespace cloudsieve {
namespace {

__global__ void empty_kernel() {}

}  // namespace

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, empty_kernel);
}

}  // namespace cloudsieve
