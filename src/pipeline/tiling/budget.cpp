#include "pipeline/tiling/budget.hpp"

#include <algorithm>

#include "formats/cloud_file.hpp"
#include "memory/free_memory.hpp"
#include "steps/against.hpp"
#include "steps/plan.hpp"

namespace cloudsieve::tiling {
namespace {

/// For each point of a tile: what the host holds of it, and what its search takes of the device.
constexpr double held_bytes = 55, searching_bytes = 90;
/// For each point of a whole cloud: a search's index, in floats or in doubles; and a reference with its own.
constexpr double narrow_index_bytes = 45, wide_index_bytes = 70, reference_bytes = 80;

/// Larger ones are no quicker.
constexpr std::uint64_t largest_tile_on_cpu = 12'000'000, largest_tile_on_gpu = 48'000'000;
/// So that a limit which the program itself nearly fills is still of use.
constexpr std::uint64_t least_tile = 20'000, least_most = 4'000'000;

struct Working {
  double written = 0;
  double index = 0;
};

Working working_bytes(const Table& model, std::span<const Step> steps) {
  Working bytes;
  try {
    for (const auto& [step, incoming, plan] : plan_all(model, steps).first) {
      const auto written = static_cast<double>(formats::bytes_per_point(plan.writes));
      bytes.written += written + (plan.classes ? 1 : 0);
      const bool is_wide = incoming.fields[0].encoding.type == ScalarType::float64;
      if (plan.search) bytes.index = std::max(bytes.index, written + (is_wide ? wide_index_bytes : narrow_index_bytes));
    }
  } catch (const Error&) {
    // The fields were a guess, or else the run itself says what is wrong.
    return {24, wide_index_bytes};
  }
  return bytes;
}

}  // namespace

Budget budget_for(const Device& device, std::span<const Field> fields) {
  const auto host = static_cast<double>(free_host_memory());
  const std::uint64_t tiles = device.is_gpu() ? 2 : 1;
  const double room =
      device.is_gpu() ? std::min(host / tiles / held_bytes, static_cast<double>(free_gpu_memory()) / searching_bytes)
                      : host / (held_bytes + searching_bytes);
  const std::uint64_t largest = device.is_gpu() ? largest_tile_on_gpu : largest_tile_on_cpu;
  return {formats::usual_slice(fields), std::clamp<std::uint64_t>(0.6 * room, least_tile, largest),
          std::clamp<std::uint64_t>(1.2 * room, least_most, INT32_MAX), tiles, 2 * tiles - 1};
}

std::uint64_t points_referred_to(std::span<const Step> steps) {
  std::vector<Step> enabled(steps.begin(), steps.end());
  std::erase_if(enabled, [](const Step& step) { return !step.enabled; });
  const std::vector<std::filesystem::path> files = files_referred_to(enabled);
  return files.empty() ? 0 : Survey(files, {}).points();
}

Fit fit_of(const Survey& survey, std::span<const Step> steps, const Device& device) {
  const auto [written, index] = working_bytes(survey.model, steps);
  const auto points = static_cast<double>(survey.points());
  if (survey.points() > (index > 0 ? INT32_MAX : max_points)) return Fit::none;
  const double references = reference_bytes * static_cast<double>(points_referred_to(steps));
  const double columns = points * (static_cast<double>(formats::bytes_per_point(survey.model.fields())) + written);
  const double on_device = columns + points * index + references;
  const auto host = static_cast<double>(free_host_memory());
  // Without a limit, what is only tight is worth a try: there may be swap, and not every field may be read.
  if ((is_memory_limited() ? (device.is_gpu() ? columns : on_device) : columns) > host) return Fit::none;
  const double room = device.is_gpu() ? static_cast<double>(free_gpu_memory()) : host;
  return on_device > 0.9 * room || columns > 0.8 * host ? Fit::host_only : Fit::whole;
}

}  // namespace cloudsieve::tiling
