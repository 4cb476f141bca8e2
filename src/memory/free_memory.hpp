#pragma once

#include <cstdint>
#include <string_view>

namespace cloudsieve {

/// From now on this process plans to take at most so many bytes, of the host and of the GPU each. 0 lifts the limit.
void limit_memory(std::uint64_t bytes);
[[nodiscard]] bool is_memory_limited();

/// "2G", "512M", "1.5 GiB" or a number of bytes. The letters are powers of 1,024. Throws a UsageError.
std::uint64_t parse_memory_size(std::string_view text);

/// The bytes that this process could take without swapping, or passing its own limit or its container's.
std::uint64_t free_host_memory();

/// The same of the GPU that the calling thread has a Device on.
std::uint64_t free_gpu_memory();

}  // namespace cloudsieve
