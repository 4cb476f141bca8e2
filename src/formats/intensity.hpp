#pragma once

#include <optional>

#include "formats/origin.hpp"

// What an intensity is a share of. LAS spreads that range over 16 bits.
namespace cloudsieve::formats {

/// Those of add_intensity_level()'s field.
inline const IntensityLimits level_limits{0, 1, "intensity_level"};

/// The `stated` limits, if the table's values keep to them. Otherwise those that all the values of `intensity` suggest:
/// 16 bits for whole numbers that fit them, 0 to 1 for fractions, or else their own range.
IntensityLimits limits_of(const Table& table, const Column& intensity, const std::optional<IntensityLimits>& stated);

/// For a table that joins others with different limits: adds each intensity's share of its own. `intensity` stays.
void add_intensity_level(Table& table, const std::optional<IntensityLimits>& stated);

}  // namespace cloudsieve::formats
