#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/origin.hpp"

// Brings the `gps_time` of several files to one clock.
namespace cloudsieve::formats {

/// Holds the times whose week was lost when they were brought to week time.
inline constexpr const char* adjusted_time_name = "adjusted_gps_time";

/// The clock that a table's times are on: the one that its file states, unless that is week time and they cannot be.
/// Nothing if it states none, or has no time but 0.
std::optional<GpsClock> clock_of(const Table& table);

/// The clock that can tell the times of all `files`, and warnings of those that must change for it. `stated` is that of
/// the header that they will share.
std::optional<GpsClock> common_clock(std::span<const Table> files, const std::optional<GpsClock>& stated,
                                     std::vector<std::string>& warnings);

/// Converts a table's times. Week time is the one clock that tells all others, and no other tells it.
void set_clock(Table& table, const GpsClock& clock);

}  // namespace cloudsieve::formats
