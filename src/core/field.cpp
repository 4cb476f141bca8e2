#include "core/field.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

}  // namespace

std::string_view name_of(ScalarType type) {
  constexpr std::array names{"int8",   "uint8", "int16",  "uint16",  "int32",
                             "uint32", "int64", "uint64", "float32", "float64"};
  return names.at(static_cast<std::size_t>(type));
}

std::optional<std::size_t> find_field(std::span<const Field> fields, std::string_view name) {
  auto match = std::ranges::find(fields, name, &Field::name);
  // CloudCompare saves "Intensity" as "scalar_Intensity".
  for (const char* prefix : {"", "scalar_"}) {
    if (match != fields.end()) break;
    match =
        std::ranges::find(fields, prefix + lower_case(name), [](const Field& field) { return lower_case(field.name); });
  }
  if (match == fields.end()) return std::nullopt;
  return match - fields.begin();
}

std::size_t require_field(std::span<const Field> fields, std::string_view name, std::string_view source) {
  if (const auto index = find_field(fields, name)) return *index;
  const auto distance = [&](const Field& field) { return edit_distance(lower_case(name), lower_case(field.name)); };
  const auto nearest = std::ranges::min_element(fields, {}, distance);
  if (nearest != fields.end() && distance(*nearest) <= name.size() / 3) {
    throw Error(R"(no field "{}" in {}; did you mean "{}"?)", name, source, nearest->name);
  }
  std::vector<std::string_view> names;
  for (const Field& field : fields) names.emplace_back(field.name);
  throw Error(R"(no field "{}" in {}; it has {})", name, source, fmt::join(names, ", "));
}

}  // namespace cloudsieve
