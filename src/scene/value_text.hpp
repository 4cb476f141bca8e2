#pragma once

#include <string>

#include "cloud/bounds.hpp"
#include "compute/keys.hpp"

namespace cloudsieve {

/// A short text that, typed as a bound, means exactly this key.
std::string value_text(const Encoding& encoding, Key key);

/// `value` with the decimals that tell a thousandth of `span` apart.
std::string rounded_text(double value, double span);

/// "1177.46 × 562.70 × 114.25"
std::string size_text(const Bounds& bounds);

}  // namespace cloudsieve
