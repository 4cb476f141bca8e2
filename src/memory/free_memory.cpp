#include "memory/free_memory.hpp"

#include <algorithm>
#include <fstream>
#include <string>

#include "core/container.hpp"
#include "core/error.hpp"
#include "memory/cuda_device.hpp"

namespace cloudsieve {

std::uint64_t free_host_memory() {
  // sysinfo() counts the page cache as taken.
  std::ifstream lines("/proc/meminfo");
  std::uint64_t kibibytes = 0;
  for (std::string word; lines >> word;) {
    if (word == "MemAvailable:" && lines >> kibibytes)
      return std::min(kibibytes << 10, container_limits().free_memory.value_or(UINT64_MAX));
  }
  throw Error("/proc/meminfo does not say how much memory is free");
}

std::uint64_t free_gpu_memory() {
  if constexpr (built_with_cuda) return free_cuda_memory();
  return 0;
}

}  // namespace cloudsieve
