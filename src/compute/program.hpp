#pragma once

// An expression as the device runs it: postfix instructions over a stack of doubles, where 0 is false.

#include "compute/elementary.hpp"
#include "compute/views.hpp"
#include "core/expression.hpp"
#include "core/matrix.hpp"

namespace cloudsieve {

struct Instruction {
  Operation operation;
  double number = 0;
  ColumnView column;
  /// With Operation::field: push whether the key is among these, instead of the value. That is a field compared with
  /// a number, exactly and with no arithmetic.
  bool tests_keys = false;
  KeyRange keys;
};

/// Zero and NaN are false.
constexpr bool is_true(double value) { return value < 0 || value > 0; }

/// It has the sign of the divisor, so that negative coordinates go on with the pattern of the positive ones.
HOST_DEVICE inline double floored_remainder(double a, double b) {
  const double rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

/// `a` and `b` are the first and the last operand.
HOST_DEVICE inline double result_of(Operation operation, double a, double b) {
  const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
  switch (operation) {
    case Operation::negate: return -a;
    case Operation::invert: return truth(!is_true(a));
    case Operation::abs: return std::abs(a);
    case Operation::sqrt: return std::sqrt(a);
    case Operation::floor: return std::floor(a);
    case Operation::round: return std::round(a);
    case Operation::log: return portable_log(a);
    case Operation::isnan: return truth(std::isnan(a));
    case Operation::add: return a + b;
    case Operation::subtract: return a - b;
    case Operation::multiply: return a * b;
    case Operation::divide: return a / b;
    case Operation::modulo: return floored_remainder(a, b);
    case Operation::atan2: return portable_atan2(a, b);
    case Operation::min: return a < b || std::isnan(a) ? a : b;
    case Operation::max: return a > b || std::isnan(a) ? a : b;
    // The libraries' hypot functions round differently from each other.
    case Operation::hypot: return std::sqrt(a * a + b * b);
    case Operation::both: return truth(is_true(a) && is_true(b));
    case Operation::either: return truth(is_true(a) || is_true(b));
    case Operation::less: return truth(a < b);
    case Operation::less_or_equal: return truth(a <= b);
    case Operation::greater: return truth(a > b);
    case Operation::greater_or_equal: return truth(a >= b);
    case Operation::equal: return truth(a == b);
    default: return truth(a != b);
  }
}

HOST_DEVICE inline double evaluate(const Instruction* first, const Instruction* last, std::uint32_t point) {
  std::array<double, max_expression_depth + 1> stack;
  stack[0] = 0;
  std::size_t top = 0;
  for (const Instruction* at = first; at != last; ++at) {
    const int operands = operands_of(at->operation);
    if (at->operation == Operation::number) {
      stack[++top] = at->number;
    } else if (at->operation == Operation::field) {
      const Key key = at->column.key_at(point);
      stack[++top] = at->tests_keys ? static_cast<double>(at->keys.holds(key)) : value_of(at->column.encoding, key);
    } else if (at->operation == Operation::choose) {
      top -= 2;
      stack[top] = stack[is_true(stack[top]) ? top + 1 : top + 2];
    } else {
      top -= operands - 1;
      stack[top] = result_of(at->operation, stack[top], stack[top + operands - 1]);
    }
  }
  return stack[top];
}

using Corner = std::array<double, 2>;

constexpr double row_times(const std::array<double, 4>& row, const std::array<double, 3>& point) {
  return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

/// By the even-odd rule, of the point as `view` projects it.
HOST_DEVICE inline bool is_in_polygon(const Corner* corners, std::uint32_t count, const Matrix& view,
                                      const std::array<double, 3>& point) {
  const double depth = row_times(view[2], point);
  const double x = row_times(view[0], point) / depth;
  const double y = row_times(view[1], point) / depth;
  bool inside = false;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Corner a = corners[i];
    const Corner b = corners[i + 1 < count ? i + 1 : 0];
    if ((a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])) inside = !inside;
  }
  return inside && depth > 0;
}

}  // namespace cloudsieve
