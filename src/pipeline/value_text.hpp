#pragma once

#include <optional>
#include <string>

#include "compute/keys.hpp"
#include "core/bounds.hpp"

namespace cloudsieve {

/// A short text that, typed as a bound, means exactly this key.
std::string value_text(const Encoding& encoding, Key key);

/// The decimals of an integer's grid: 0 for steps of 1, and 2 for 0.01 or 0.25. Nothing for a float.
std::optional<int> grid_decimals(const Encoding& encoding);

/// `value` with the decimals that tell a thousandth of `span` apart, but no more than the data has.
std::string rounded_text(double value, double span, std::optional<int> most_decimals = {});

/// A value of a column with this encoding, to the digits that the column has.
std::string coordinate_text(const Encoding& encoding, double value);

/// The greatest of 1, 2 and 5 times a power of ten that is no more than `most`.
double round_step(double most);

/// The length of one side of the box, with its grid's decimals if that takes at most six digits, and otherwise to five
/// digits of the longest.
std::string side_text(const Bounds& bounds, std::size_t axis, std::optional<int> most_decimals = {});
/// "1177.5 × 562.7 × 114.2"
std::string size_text(const Bounds& bounds, const std::array<std::optional<int>, 3>& most_decimals = {});

/// A class's name in the LAS standard, or what the standard leaves its number for.
std::string class_meaning(int code);
/// "2 Ground"
std::string class_text(int code);

}  // namespace cloudsieve
