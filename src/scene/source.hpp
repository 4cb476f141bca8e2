#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>

#include "cloud/table.hpp"
#include "compute/sample.hpp"
#include "io/read.hpp"

namespace cloudsieve {

/// The built-in valley, which is generated on the device.
struct Sample {
  std::uint64_t points = default_sample_points;
  std::uint32_t seed = 1;
};

/// What a cloud is made from.
using Source = std::variant<Sample, Table>;

bool names_sample(const std::string& name);

/// Reads files as one cloud. No name, "sample" or "sample:N" is the sample. Touches no device, so any thread may call
/// it.
Source read_source(std::span<const std::string> names, const ReadOptions& options = {});

}  // namespace cloudsieve
