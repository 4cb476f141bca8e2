#include "memory/free_memory.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>
#include <string>

#include "core/container.hpp"
#include "core/error.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "memory/cuda_device.hpp"

namespace cloudsieve {
namespace {

std::atomic<std::uint64_t> limit = 0;
/// The most that has been seen free on the GPU. What is missing of that is taken to be this process's.
std::atomic<std::uint64_t> most_on_gpu = 0;

std::uint64_t bytes_listed(const char* file, std::string_view key) {
  std::ifstream lines(file);
  std::uint64_t kibibytes = 0;
  for (std::string word; lines >> word;) {
    if (word == key && lines >> kibibytes) return kibibytes << 10;
  }
  throw Error("{} does not say how much memory is free", file);
}

/// A limit that the program alone nearly fills still leaves something to work with.
std::uint64_t left_after(std::uint64_t taken) { return std::max(limit - std::min(taken, limit.load()), limit / 4); }

}  // namespace

void limit_memory(std::uint64_t bytes) { limit = bytes; }

bool is_memory_limited() { return limit != 0; }

std::uint64_t parse_memory_size(std::string_view text) {
  std::string number = lower_case(trimmed(text));
  for (const std::string_view ending : {"ib", "b"}) {
    if (number.ends_with(ending)) number.resize(number.size() - ending.size());
  }
  const std::size_t power = number.empty() ? 0 : std::string_view("kmgt").find(number.back()) + 1;
  if (power != 0) number.pop_back();
  const Number bytes = std::ldexp(parse_number(number).value_or(0), static_cast<int>(10 * power));
  if (!(bytes >= 1 << 20 && bytes < 0x1p62)) throw UsageError("expected a size from 1M up, such as 512M or 2G");
  return static_cast<std::uint64_t>(bytes);
}

std::uint64_t free_host_memory() {
  // sysinfo() counts the page cache as taken.
  const std::uint64_t free =
      std::min(bytes_listed("/proc/meminfo", "MemAvailable:"), container_limits().free_memory.value_or(UINT64_MAX));
  return is_memory_limited() ? std::min(free, left_after(bytes_listed("/proc/self/status", "VmRSS:"))) : free;
}

std::uint64_t free_gpu_memory() {
  std::uint64_t free = 0;
  if constexpr (built_with_cuda) free = free_cuda_memory();
  if (free > most_on_gpu) most_on_gpu = free;
  return is_memory_limited() ? std::min(free, left_after(most_on_gpu - free)) : free;
}

}  // namespace cloudsieve
