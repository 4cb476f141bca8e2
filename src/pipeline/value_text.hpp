#pragma once

#include <string>

#include "compute/keys.hpp"
#include "core/bounds.hpp"

namespace cloudsieve {

/// A short text that, typed as a bound, means exactly this key.
std::string value_text(const Encoding& encoding, Key key);

/// `value` with the decimals that tell a thousandth of `span` apart.
std::string rounded_text(double value, double span);

/// The greatest of 1, 2 and 5 times a power of ten that is no more than `most`.
double round_step(double most);

/// The length of one side of the box, to five digits of the longest.
std::string side_text(const Bounds& bounds, std::size_t axis);
/// "1177.5 × 562.7 × 114.2"
std::string size_text(const Bounds& bounds);

}  // namespace cloudsieve
