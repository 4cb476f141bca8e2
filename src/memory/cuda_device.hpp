#pragma once

#include "memory/device.hpp"

namespace cloudsieve {

bool has_cuda_gpu();

/// Why CUDA, with interop on the current OpenGL context if asked for, cannot run here.
std::optional<std::string> obstacle_to_cuda(bool interop);

/// Of the calling thread's GPU.
std::uint64_t free_cuda_memory();

std::unique_ptr<Device> open_cuda_device(Backend backend, Graphics graphics);

}  // namespace cloudsieve
