#include "formats/unnamed_columns.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "formats/conventions.hpp"

namespace cloudsieve::formats {
namespace {

constexpr std::size_t sampled_points = 4096;

using Vector = std::array<double, 3>;

bool is_whole(double value) { return value == std::rint(value); }

/// Whether `test` holds for the three columns from `first` on, at points spread over the table.
template <class Test>
bool all_triples(const Table& table, std::size_t first, Test test) {
  for (std::size_t i = 0; i < table.size; i += table.size / sampled_points + 1) {
    const Vector triple{table.columns[first].value(i), table.columns[first + 1].value(i),
                        table.columns[first + 2].value(i)};
    if (!std::isnan(triple[0] + triple[1] + triple[2]) && !test(triple)) return false;
  }
  return true;
}

bool is_normal(const Table& table, std::size_t first) {
  const auto length = [](const Vector& triple) { return std::hypot(triple[0], triple[1], triple[2]); };
  return all_triples(
             table, first,
             [&](const Vector& triple) { return length(triple) == 0 || std::abs(length(triple) - 1) < 0.02; }) &&
         !all_triples(table, first, [&](const Vector& triple) { return length(triple) == 0; });
}

bool is_colour(const Table& table, std::size_t first, double greatest) {
  return all_triples(table, first, [&](const Vector& triple) {
    return std::ranges::all_of(
        triple, [&](double value) { return value >= 0 && value <= greatest && (greatest == 1 || is_whole(value)); });
  });
}

bool is_constant(const Column& column) {
  const auto [least, greatest] = stored_extremes(column);
  return least == greatest;
}

/// Survey lists start with a point number.
bool starts_with_numbering(const Table& table) {
  if (table.columns.size() < 4 || table.size < 3) return false;
  bool fractions = false;
  for (std::size_t i = 1; i < std::min(table.size, sampled_points); ++i) {
    const double number = table.columns[0].value(i);
    if (!is_whole(number) || number != table.columns[0].value(i - 1) + 1) return false;
    fractions = fractions || !is_whole(table.columns[3].value(i));
  }
  return fractions;
}

}  // namespace

void guess_names(Table& table) {
  const std::size_t width = table.columns.size();
  if (width < 3) throw Error("a point needs three numbers, but has {}", width);
  std::vector<std::string> names(width);
  const auto name_three = [&](std::size_t first, const std::array<const char*, 3>& three) {
    std::ranges::copy(three, names.begin() + first);
  };
  const auto is_free = [&](std::size_t first) {
    return first + 3 <= width && names[first].empty() && names[first + 2].empty();
  };
  name_three(0, axis_names);
  for (std::size_t first = 3; first < std::min<std::size_t>(width, 9); ++first) {
    if (!is_free(first) || !is_normal(table, first)) continue;
    name_three(first, {"nx", "ny", "nz"});
    break;
  }
  // In four columns the intensity comes before the colour, as in PTS, unless the last is a constant alpha.
  const bool alpha = width == 7 && is_constant(table.columns[6]) && table.size > 1 && table.columns[6].value(0) != 0;
  const std::array<std::size_t, 4> places =
      alpha ? std::array<std::size_t, 4>{3, 4, 6, 7} : std::array<std::size_t, 4>{4, 3, 7, 6};
  bool coloured = width > 10;  // So many columns follow no convention.
  for (const double greatest : {255, 1, 65535}) {
    for (const std::size_t first : places) {
      if (coloured || !is_free(first) || !is_colour(table, first, greatest)) continue;
      if (std::ranges::count(names, "") > 4) continue;
      name_three(first, colour_names);
      coloured = true;
      if (alpha && first == 3) names[6] = "alpha";
    }
  }
  if (const auto free = std::ranges::find(names, ""); free != names.end() && std::ranges::count(names, "") <= 2)
    *free = "intensity";
  if (starts_with_numbering(table)) {
    table.warnings.emplace_back("the first column was read as x, but looks like point numbers; --columns can say so");
  }
  for (std::size_t i = 0; i < width; ++i) table.columns[i].field.name = names[i];
}

}  // namespace cloudsieve::formats
