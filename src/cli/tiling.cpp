#include "cli/tiling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cloud/error.hpp"
#include "cloud/parallel.hpp"

namespace cloudsieve {

Table tiled(const Table& scan, std::size_t points) {
  if (scan.size == 0) throw Error("{} has no points to repeat", scan.name);
  const std::size_t tiles = (points + scan.size - 1) / scan.size;
  const auto across = static_cast<std::size_t>(std::ceil(std::sqrt(tiles)));
  Table table{.name = scan.name, .size = points, .colour = scan.colour};
  for (const Column& source : scan.columns) {
    const std::size_t axis = table.columns.size();
    Column& column = table.add(source.field);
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
      parallel_for(tiles, [&](std::size_t tile) {
        const std::size_t place = axis == 0 ? tile % across : tile / across;
        const auto shift = static_cast<T>(axis < 2 ? (high - low) * place : 0);
        std::ranges::transform(numbers.first(std::min(scan.size, points - tile * scan.size)),
                               &column.stored<T>()[tile * scan.size],
                               [&](T number) { return static_cast<T>(number + shift); });
      });
    });
  }
  return table;
}

}  // namespace cloudsieve
