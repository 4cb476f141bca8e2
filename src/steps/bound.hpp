#pragma once

#include <string>
#include <string_view>

#include "compute/keys.hpp"
#include "core/number.hpp"

namespace cloudsieve {

/// One end of a range.
struct Bound {
  enum class Kind : std::uint8_t {
    open,
    value,
    percentile,  ///< `number` is from 0 to 100.
    deviations,  ///< The mean plus `number` standard deviations.
  };

  Kind kind = Kind::open;
  Number number = 0;

  /// Whether it depends on the points that reach its step.
  [[nodiscard]] bool is_computed() const { return kind == Kind::percentile || kind == Kind::deviations; }
  bool operator==(const Bound&) const = default;
};

/// Reads "", "12.5", "p95" or "mean+2sd", or throws a UsageError.
Bound parse_bound(std::string_view text);
std::string to_text(const Bound& bound);

/// The keys that pass those of the two bounds that are plain numbers.
KeyRange fixed_keys(const Encoding& encoding, const Bound& low, const Bound& high);
KeyRange keys_between(const Encoding& encoding, Number low, Number high);

}  // namespace cloudsieve
