#include "formats/runs.hpp"

#include <algorithm>
#include <bit>

#include "core/parallel.hpp"
#include "formats/merge.hpp"

namespace cloudsieve::formats {
namespace {

/// A run costs a seek, or a decoder's start, whatever its length.
constexpr std::uint64_t shortest_run = 1000;
/// The deadline cannot stop a run.
constexpr std::uint64_t longest_run = 250'000;

}  // namespace

std::vector<std::size_t> spread_order(std::size_t count) {
  std::vector<std::size_t> order;
  if (count != 0) order.push_back(0);
  for (std::size_t step = std::bit_ceil(count); step > 1; step /= 2) {
    for (std::size_t index = step / 2; index < count; index += step) order.push_back(index);
  }
  return order;
}

Table read_runs(std::uint64_t places, const PreviewBudget& budget,
                const std::function<Table(std::uint64_t, std::uint64_t)>& read) {
  const std::uint64_t runs = std::max<std::uint64_t>(std::min(budget.points / shortest_run, places), 1);
  const std::vector<std::size_t> order = spread_order(runs);
  std::vector<Table> parts(runs);
  parallel_for(runs, [&](std::size_t index) {
    if (index != 0 && std::chrono::steady_clock::now() > budget.deadline) return;
    const std::size_t run = order[index];
    parts[run] = read((2 * run + 1) * places / (2 * runs), std::min(budget.points / runs, longest_run));
  });
  std::erase_if(parts, [](const Table& part) { return part.columns.empty(); });
  return merge(parts);
}

}  // namespace cloudsieve::formats
