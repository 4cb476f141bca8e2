#pragma once

#include <cstdint>

namespace cloudsieve {

/// The bytes that a program could take without swapping, or passing its container's limit.
std::uint64_t free_host_memory();

/// The free bytes of the GPU that the calling thread has a Device on.
std::uint64_t free_gpu_memory();

}  // namespace cloudsieve
