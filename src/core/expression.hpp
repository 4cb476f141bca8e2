#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/number.hpp"

namespace cloudsieve {

inline constexpr std::size_t max_expression_length = 4096;
/// Of brackets, calls and signs; and of the values that wait for an operator at any one time.
inline constexpr std::size_t max_expression_depth = 32;

enum class Operation : std::uint8_t {
  number,
  field,
  negate,
  invert,
  abs,
  sqrt,
  floor,
  round,
  log,
  isnan,
  choose,  ///< The one with three operands.
  add,
  subtract,
  multiply,
  divide,
  modulo,
  hypot,
  atan2,
  min,
  max,
  both,
  either,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  equal,
  unequal,
};

constexpr int operands_of(Operation operation) {
  if (operation <= Operation::field) return 0;
  if (operation == Operation::choose) return 3;
  return operation <= Operation::isnan ? 1 : 2;
}

struct Term {
  Operation operation;
  Number number = 0;
  std::string field;
  std::size_t place = 0;  ///< Of a field's name in the text.

  bool operator==(const Term&) const = default;
};

/// In postfix order. Throws a UsageError that points at the place.
std::vector<Term> parse_expression(std::string_view text);

/// `problem`, and beneath it the text with a mark under `place`.
std::string point_at(std::string_view text, std::size_t place, std::string_view problem);

}  // namespace cloudsieve
