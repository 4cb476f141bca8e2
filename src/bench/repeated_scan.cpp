#include "bench/repeated_scan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "formats/reader.hpp"

namespace cloudsieve {

Table repeated_scan(const Table& scan, std::size_t points) {
  if (scan.size == 0) throw Error("{} has no points to repeat", scan.name);
  const std::size_t tiles = (points + scan.size - 1) / scan.size;
  const auto across = static_cast<std::size_t>(std::ceil(std::sqrt(tiles)));
  Table table = formats::make_table(scan.fields(), points);
  table.name = scan.name;
  table.colour = scan.colour;
  for (std::size_t axis = 0; axis < scan.columns.size(); ++axis) {
    const Column& source = scan.columns[axis];
    Column& column = table.columns[axis];
    visit_type(source.field.encoding.type, [&]<class T>(T) {
      const std::span<const T> numbers = source.stored<T>();
      double low = HUGE_VAL;
      double high = -HUGE_VAL;
      for (const T number : numbers) {
        low = std::fmin(low, number);
        high = std::fmax(high, number);
      }
      if (axis < 2 && high + (high - low) * across > static_cast<double>(std::numeric_limits<T>::max())) {
        throw Error("{} tiles of {} do not fit its coordinates' type", tiles, scan.name);
      }
      // Rows, so that the cores fill different pages.
      parallel_for((tiles + across - 1) / across, [&](std::size_t row) {
        for (std::size_t tile = row * across; tile < std::min((row + 1) * across, tiles); ++tile) {
          const std::size_t place = axis == 0 ? tile % across : tile / across;
          const auto shift = static_cast<T>(axis < 2 ? (high - low) * place : 0);
          std::ranges::transform(numbers.first(std::min(scan.size, points - tile * scan.size)),
                                 &column.stored<T>()[tile * scan.size],
                                 [&](T number) { return static_cast<T>(number + shift); });
        }
      });
    });
  }
  return table;
}

}  // namespace cloudsieve
