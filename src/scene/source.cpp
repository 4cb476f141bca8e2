#include "scene/source.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <vector>

#include "cloud/error.hpp"
#include "recipe/number.hpp"

namespace cloudsieve {
namespace {

constexpr std::string_view sized_sample = "sample:";

}  // namespace

bool names_sample(const std::string& name) { return name == "sample" || name.starts_with(sized_sample); }

Source read_source(std::span<const std::string> names, const ReadOptions& options) {
  if (names.empty()) return Sample{};
  if (std::ranges::none_of(names, names_sample)) {
    return read_cloud(std::vector<std::filesystem::path>(names.begin(), names.end()), options);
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

}  // namespace cloudsieve
