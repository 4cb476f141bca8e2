#pragma once

#include <exception>
#include <optional>
#include <string>

#include "core/error.hpp"

namespace cloudsieve {

class OutOfGpuMemory : public Error {
 public:
  using Error::Error;
};

/// Also for the errors of CUDA and Thrust that mean so, such as a launch with no room for its kernel.
bool is_out_of_gpu_memory(const std::exception& error);

/// Why the machine's GPU cannot be used. Nothing if it can, or if there is none.
std::optional<std::string> obstacle_to_present_gpu();

}  // namespace cloudsieve
