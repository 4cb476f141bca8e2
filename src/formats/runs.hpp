#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/table.hpp"

// A look at a file that takes no longer for a larger one: short runs of points from all over it.
namespace cloudsieve::formats {

struct PreviewBudget {
  std::uint64_t points = 0;
  std::chrono::steady_clock::time_point deadline;  ///< After it, no run but the first is started.
};

/// Stands in for the count of a file that has none in its header.
inline constexpr std::uint64_t typical_line_bytes = 48;

/// 0 to count - 1, in an order of which any start is spread evenly.
std::vector<std::size_t> spread_order(std::size_t count);

/// Joins runs from evenly spaced places, read on all cores. `read(place, count)` gives at most `count` points, from a
/// place below `places`. Where there are many places, the first is not used.
Table read_runs(std::uint64_t places, const PreviewBudget& budget,
                const std::function<Table(std::uint64_t place, std::uint64_t count)>& read);

}  // namespace cloudsieve::formats
