#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "core/progress.hpp"
#include "memory/device.hpp"

namespace cloudsieve {

/// A slice starts at a multiple of this.
inline constexpr std::uint32_t slice_granule = 1024;

/// Calls `work(first, size)` for slices of `count` items, of at most `most`, and waits for each. They are sized by the
/// time that the last one took, so that none holds a display's card for long, and `progress` can stop the work soon.
template <class Work>
void in_slices(Device& device, std::uint32_t count, std::uint32_t most, const Progress& progress, Work work) {
  // Half of what a slice may take, since the next may be denser.
  const std::chrono::duration<double, std::milli> aim(device.is_gpu() ? 10 : 50);
  // Fewer would take no less time.
  const std::uint32_t fewest = device.is_gpu() ? 16 * slice_granule : 4 * slice_granule;
  device.wait();
  for (std::uint32_t first = 0, size = 4 * fewest; first < count;) {
    if (progress) progress(static_cast<double>(first) / count);
    size = std::min({size, most, count - first});
    const auto start = std::chrono::steady_clock::now();
    work(first, size);
    device.wait();
    first += size;
    const double growth = std::min(aim / (std::chrono::steady_clock::now() - start), 8.0);
    size =
        static_cast<std::uint32_t>(std::clamp<double>(size * growth, fewest, 1 << 30)) / slice_granule * slice_granule;
  }
  if (progress) progress(1);
}

}  // namespace cloudsieve
