#pragma once

#include <cuda_runtime_api.h>

namespace cloudsieve {

/// Loads a kernel, compiled as all the others are, on the current GPU.
cudaError_t probe_kernels();

}  // namespace cloudsieve
