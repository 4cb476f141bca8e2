#include "pipeline/source.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "core/error.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "memory/free_memory.hpp"

namespace cloudsieve {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// Room for the images, and for the driver's own needs.
constexpr double fixed_bytes = 500e6;
/// For each point: its source index, and four masks.
constexpr double index_bytes = 4.5;
/// For each point: a field or two for steps and colouring, such as intensity and class.
constexpr double working_bytes = 3;
/// For each point of one segment: the scratch of the sort, and that of a field which is put in order afterwards.
constexpr double gpu_sorting_bytes = 12.5;
constexpr double cpu_sorting_bytes = 24;
constexpr double gathering_bytes = 4;

std::uint64_t user_limit() {
  const char* text = std::getenv("CLOUDSIEVE_CAPACITY");
  if (text == nullptr || *text == '\0') return max_points;
  const auto points = parse_number(text);
  if (!points || !(*points >= 1))
    throw UsageError("CLOUDSIEVE_CAPACITY={}: expected a number of points, such as 5e7", text);
  return static_cast<std::uint64_t>(std::min<Number>(*points, max_points));
}

/// How many points a device with so many `bytes` can hold, beside `other_bytes` for each. Only the position is there
/// while they are sorted; the colour and the rest come afterwards.
double points_within(double bytes, std::span<const Field> fields, double sorting_bytes, double other_bytes) {
  const ScalarType type = fields[0].encoding.type;
  const bool is_narrow = (type == ScalarType::int32 || type == ScalarType::float32) &&
                         fields[1].encoding.type == type && fields[2].encoding.type == type;
  const double sorted = other_bytes + (is_narrow ? 12 : 24) + index_bytes;
  double drawn = sorted + working_bytes;
  for (const std::string& name : ColourFields{}.names) {
    if (const auto index = find_field(fields, name)) drawn += size_of(fields[*index].encoding.type);
  }
  const auto with_scratch = [&, segment = static_cast<double>(Layout{}.first_of(1))](double each, double scratch) {
    return std::max(bytes / (each + scratch), (bytes - segment * scratch) / each);
  };
  return std::min(with_scratch(sorted, sorting_bytes), with_scratch(drawn, gathering_bytes));
}

}  // namespace

Source read_source(std::span<const std::string> names, const ReadOptions& options, const Capacity& capacity) {
  if (names.empty()) return Sample{};
  if (std::ranges::none_of(names, names_sample)) {
    const Paths files(names.begin(), names.end());
    return capacity ? read_within(files, options, capacity) : read_cloud(files, options);
  }
  if (names.size() > 1) throw UsageError("the sample opens alone; write ./sample for a file of that name");
  if (names[0] == "sample") return Sample{};
  const auto points = parse_number(names[0].substr(sized_sample.size()));
  if (!points || *points < 0 || *points > max_points || *points != std::trunc(*points)) {
    throw UsageError("{}: expected a whole number of points up to {}, such as sample:1000000 or sample:1e8", names[0],
                     with_commas(max_points));
  }
  return Sample{static_cast<std::uint64_t>(*points)};
}

Capacity capacity_of(Device& device) {
  const double host = 0.9 * static_cast<double>(free_host_memory());
  const double card = device.is_gpu() ? static_cast<double>(free_gpu_memory()) : 0;
  return [host, card, on_gpu = device.is_gpu(), limit = user_limit()](std::span<const Field> fields) {
    // The host holds every field, and the device those that are in use.
    double held_bytes = 0;
    for (const Field& field : fields) held_bytes += size_of(field.encoding.type);
    const auto usable = [](double bytes) { return std::max(bytes - fixed_bytes, bytes / 2); };
    const double points =
        on_gpu ? std::min(usable(host) / held_bytes, points_within(usable(card), fields, gpu_sorting_bytes, 0))
               : points_within(usable(host), fields, cpu_sorting_bytes, held_bytes);
    return std::clamp<std::uint64_t>(static_cast<std::uint64_t>(points), 1, limit);
  };
}

std::optional<Table> read_preview(std::span<const std::string> names, const ReadOptions& options,
                                  const PreviewOptions& size) {
  if (std::ranges::any_of(names, names_sample)) return std::nullopt;
  return preview_cloud(Paths(names.begin(), names.end()), options.columns, size);
}

}  // namespace cloudsieve
