#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "core/sample_name.hpp"
#include "core/table.hpp"
#include "formats/preview.hpp"
#include "formats/subset.hpp"
#include "sample/sample.hpp"

namespace cloudsieve {

/// The built-in valley, which is generated on the device.
struct Sample {
  std::uint64_t points = default_sample_points;
  std::uint32_t seed = 1;
};

/// What a cloud is made from.
using Source = std::variant<Sample, Table>;

/// Reads files as one cloud. No name, "sample" or "sample:N" is the sample. Touches no device, so any thread may call
/// it. Files with more points than a `capacity` give an even subset.
Source read_source(std::span<const std::string> names, const ReadOptions& options = {}, const Capacity& capacity = {});

/// How many points can be drawn with the memory that the device has free now, and at most $CLOUDSIEVE_CAPACITY.
Capacity capacity_of(Device& device);

/// Points from all over the files, as many as `size` allows, to show while read_source() works.
/// Nothing where that would be about as quick, or a file is bad. Any thread may call it.
std::optional<Table> read_preview(std::span<const std::string> names, const ReadOptions& options = {},
                                  const PreviewOptions& size = {});

}  // namespace cloudsieve
