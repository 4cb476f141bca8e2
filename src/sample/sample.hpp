#pragma once

#include <array>
#include <vector>

#include "compute/algorithms.hpp"
#include "compute/views.hpp"

namespace cloudsieve {

inline constexpr std::uint64_t default_sample_points = 3'000'000;
inline constexpr std::size_t sample_field_count = 9;

/// Millimetres in UTM zone 32N, with 8-bit colour.
inline std::array<Field, sample_field_count> sample_fields() {
  using enum ScalarType;
  return {{{"x", {int32, 0.001, 512'000}},
           {"y", {int32, 0.001, 5'403'000}},
           {"z", {int32, 0.001, 0}},
           {"intensity", {uint16}},
           {"classification", {uint8}},
           {"return_number", {uint8}},
           {"red", {uint8}},
           {"green", {uint8}},
           {"blue", {uint8}}}};
}

class Sampling : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Scans the built-in valley with so many points, into columns of sample_fields(). A count and a seed give the same
  /// points on every device.
  virtual void generate(const std::array<ColumnView, sample_field_count>& columns, std::uint64_t points,
                        std::uint32_t seed) = 0;
};

}  // namespace cloudsieve
