#include "formats/ros/frame.hpp"

#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "formats/conventions.hpp"

namespace cloudsieve::formats::ros {
namespace {

/// Within this of the origin, in metres, float32 still rounds to under a tenth of a millimetre.
constexpr double longest_float32_shift = 1000;

Triple position_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const Column& column : table.columns) names.push_back(column.field.name);
  if (const auto position = find_position(names)) return *position;
  std::string list;
  for (const std::string& name : std::span(names).first(std::min<std::size_t>(names.size(), 12)))
    list += " " + excerpt(name);
  throw Error("the points have no x, y and z; their fields are{}", list);
}

/// Calls `function` with the numbers of three columns, once they are of one floating type. It stays float32 if it may.
template <class Function>
void with_floats(Table& table, const Triple& axes, bool may_be_float32, const Function& function) {
  const auto is_float32 = [&](std::size_t i) { return table.columns[i].field.encoding.type == ScalarType::float32; };
  const auto call = [&]<class T>(T) {
    function(table.columns[axes[0]].stored<T>(), table.columns[axes[1]].stored<T>(),
             table.columns[axes[2]].stored<T>());
  };
  if (may_be_float32 && std::ranges::all_of(axes, is_float32)) return call(float{});
  for (const std::size_t axis : axes) convert_column(table.columns[axis], ScalarType::float64);
  call(double{});
}

void move_columns(Table& table, const Triple& axes, const Matrix& matrix) {
  const bool is_near = std::hypot(matrix[0][3], matrix[1][3], matrix[2][3]) <= longest_float32_shift;
  with_floats(table, axes, is_near, [&]<class T>(std::span<T> x, std::span<T> y, std::span<T> z) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      const auto along = [a = double{x[i]}, b = double{y[i]}, c = double{z[i]}](const std::array<double, 4>& row) {
        return static_cast<T>(row[0] * a + row[1] * b + row[2] * c + row[3]);
      };
      x[i] = along(matrix[0]);
      y[i] = along(matrix[1]);
      z[i] = along(matrix[2]);
    }
  });
}

}  // namespace

Table position_of(const Table& table) {
  Table position{.size = table.size};
  for (const std::size_t axis : position_in(table)) position.columns.push_back(table.columns[axis]);
  return position;
}

std::uint64_t find_zero_returns(Table& table, bool drops) {
  Table shared = drops ? Table{} : position_of(table);
  std::uint64_t count = 0;
  with_floats(drops ? table : shared, drops ? position_in(table) : Triple{0, 1, 2}, true,
              [&]<class T>(std::span<T> x, std::span<T> y, std::span<T> z) {
                for (std::size_t i = 0; i < x.size(); ++i) {
                  if (x[i] != 0 || y[i] != 0 || z[i] != 0) continue;
                  ++count;
                  if (drops) x[i] = y[i] = z[i] = std::numeric_limits<T>::quiet_NaN();
                }
              });
  return count;
}

void move_points(Table& table, const Matrix& matrix) {
  if (matrix == identity) return;
  move_columns(table, position_in(table), matrix);
  for (const std::string_view prefix : {"normal_", "n"}) {
    const auto x = column_named(table, fmt::format("{}x", prefix));
    const auto y = column_named(table, fmt::format("{}y", prefix));
    const auto z = column_named(table, fmt::format("{}z", prefix));
    if (x && y && z) move_columns(table, {*x, *y, *z}, normal_matrix(matrix));
  }
}

}  // namespace cloudsieve::formats::ros
