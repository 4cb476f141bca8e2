#include "formats/npy/axes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "formats/limits.hpp"
#include "formats/unnamed_columns.hpp"

namespace cloudsieve::formats::npy {
namespace {

std::uint64_t product(std::span<const std::uint64_t> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, std::multiplies{});
}

/// Those whose size allows it, the likeliest first.
std::vector<std::size_t> possible_axes(const std::vector<std::uint64_t>& sizes) {
  constexpr std::uint64_t usual_width = 10;
  const std::size_t last = sizes.size() - 1;
  std::vector<std::size_t> axes{last};
  for (std::size_t axis = last; axis-- > 0;) {
    if (sizes[axis] >= 3 && sizes[axis] <= 16 && (last > 1 || sizes[axis] < sizes[last])) axes.push_back(axis);
  }
  if (axes.size() > 1 && (sizes[last] < 3 || sizes[last] > max_fields)) axes.erase(axes.begin());
  std::ranges::sort(axes, std::greater{},
                    [&](std::size_t axis) { return std::pair{sizes[axis] >= 3 && sizes[axis] <= usual_width, axis}; });
  return axes;
}

}  // namespace

std::uint64_t Shape::values() const { return product(sizes); }

std::uint64_t Shape::stride(std::size_t axis) const {
  return product(is_fortran ? std::span(sizes).first(axis) : std::span(sizes).subspan(axis + 1));
}

FieldAxis likely_axis(const Shape& shape, const ValuesAt& values_at) {
  const std::vector<std::uint64_t>& sizes = shape.sizes;
  const std::size_t last = sizes.size() - 1;
  const std::uint64_t total = shape.values();
  const std::vector<std::size_t> axes = possible_axes(sizes);
  if (total == 0 || axes == std::vector{last}) return {last};

  std::vector<std::uint64_t> places(std::min<std::uint64_t>(total, 1024));
  std::mt19937_64 random;  // Even steps would fall in with the shape.
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = places.size() == total ? i : random() % total;
  const std::vector<double> values = values_at(places);
  const auto contrast_along = [&](std::size_t axis) {
    return contrast(values, sizes[axis],
                    [&, step = shape.stride(axis)](std::size_t i) { return places[i] / step % sizes[axis]; });
  };
  std::size_t best = axes[0];
  for (const std::size_t axis : axes) {
    if (is_clearly_above(contrast_along(axis), contrast_along(best))) best = axis;
  }
  const auto is_beaten = [&](std::size_t axis) {
    return axis == best || sizes[axis] > 4 || is_clearly_above(contrast_along(best), contrast_along(axis));
  };
  if (best == last && (sizes[last] <= 4 || std::ranges::all_of(axes, is_beaten))) return {last};
  return {best, fmt::format("of the shape ({}), axis {} was taken for the fields", fmt::join(sizes, ", "), best)};
}

ArrayGuess guess_array(const std::vector<std::uint64_t>& sizes, const ValuesAt& values_at) {
  const Shape shape{sizes};
  const FieldAxis fields = likely_axis(shape, values_at);
  const std::uint64_t width = sizes[fields.axis];
  if (width < 3) return {fields};
  check_limits(0, width);
  const std::uint64_t run = shape.stride(fields.axis);
  Reader reader;
  reader.size = shape.values() / width;
  reader.read = [&](std::uint64_t first, std::uint64_t count, const Progress& /*progress*/) {
    Table table{.size = count};
    std::vector<std::uint64_t> places(count);
    for (std::uint64_t column = 0; column < width; ++column) {
      for (std::uint64_t i = 0; i < count; ++i)
        places[i] = ((first + i) / run * width + column) * run + (first + i) % run;
      std::ranges::copy(values_at(places), table.add({"", {ScalarType::float64}}).stored<double>().begin());
    }
    return table;
  };
  const Guess guess = guess_names(sample_of(reader));
  const char* between = guess.doubt.empty() || fields.doubt.empty() ? "" : "; ";
  return {{fields.axis, guess.doubt + between + fields.doubt}, guess.names};
}

}  // namespace cloudsieve::formats::npy
