#pragma once

// What the steps that measure against a reference share.

#include <string_view>

#include "compute/streamed_statistics.hpp"
#include "memory/device.hpp"
#include "steps/findings.hpp"

namespace cloudsieve {

inline constexpr std::string_view m3c2_field = "m3c2";

/// Whether 0 in this field means no change, and each sign the opposite of the other. It goes by the name, so that a
/// saved change map opens as one.
bool is_signed_change(std::string_view field);

/// Of the finite ones among `count` values in device memory: "measured", their number, and if there are any their
/// "mean", "rms", "min", "p5", "median", "p95" and "max". Waits for the device.
Findings summary_of(Device& device, const float* values, std::uint32_t count);
/// The same of the first of some columns.
Findings summary_of(const Scan& scan);

}  // namespace cloudsieve
