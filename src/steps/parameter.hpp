#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/expression.hpp"
#include "steps/bound.hpp"

namespace cloudsieve {

inline constexpr std::size_t max_list_numbers = 2048;

struct Expression {
  std::string text;
  std::vector<Term> terms;

  bool operator==(const Expression&) const = default;
};

/// A parameter's value. That of an optional one which was left out is empty.
using Value = std::variant<std::monostate, Number, std::vector<Number>, std::string, Bound, Expression>;

/// One part of a step's argument. Its parsing, its errors and its control on the card follow from this.
struct Parameter {
  enum class Type : std::uint8_t {
    // These have a Number,
    number,
    whole,       ///< From `least` to `most`.
    length,      ///< Above 0, in the file's units.
    deviations,  ///< From the mean, in standard deviations.
    // these a list of them,
    numbers,
    classes,  ///< Whole numbers, or "none".
    // and these a string.
    field,
    word,   ///< One of `words`, in lower case.
    text,   ///< All the rest of the argument.
    cloud,  ///< Likewise, and the only parameter. See steps/against.hpp.
    bound,
    expression,  ///< All the rest of the argument.
  };

  std::string_view name;   ///< In the form and in messages: "K".
  std::string_view label;  ///< On the card: "Neighbours".
  Type type;
  std::string_view initial;  ///< For examples and new cards.
  std::string_view help;
  bool is_optional = false;
  /// It only moves this end of the step's threshold, so it is a live slider and starts no new work.
  std::optional<Side> moves;
  Number least = 0;
  Number most = std::numeric_limits<std::uint32_t>::max();
  std::array<std::uint8_t, 2> counts{};  ///< The lengths that a list may have; with zeros, any.
  std::string_view words;                ///< With a bar between.
  /// What a default is a length along, in a step whose parameters are named. `initial` is then in metres.
  enum class Along : std::uint8_t { nothing, ground, height } along = Along::nothing;
  /// The ends of its slider, where the size of the cloud says nothing of them. In metres likewise.
  std::array<double, 2> usual{};
  /// Only the step's test reads it, so it starts no new work either.
  bool only_selects = false;

  [[nodiscard]] bool takes_the_rest() const {
    return type == Type::text || type == Type::cloud || type == Type::expression;
  }
};

/// Throws a UsageError.
Value parse_value(const Parameter& parameter, std::string_view text);
/// The shortest text that parses back to `value`.
std::string to_text(const Value& value);

}  // namespace cloudsieve
