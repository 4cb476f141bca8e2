#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "compute/binning.hpp"

namespace cloudsieve {

using Histogram = std::array<std::uint32_t, histogram_bins>;

struct ClassCount {
  int code;
  std::uint64_t points;

  bool operator==(const ClassCount&) const = default;
};

/// The classes that have points, in order, from a histogram over `extent`. None where the codes are spread so widely
/// that a bin holds several.
std::vector<ClassCount> class_counts(const Encoding& encoding, KeyRange extent, const Histogram& bins);

inline constexpr int standard_classes = 23;

/// Whether the values of a field with this name are the classes of LAS.
bool holds_classes(std::string_view field);

/// The name in the LAS 1.4 standard, or "Class 64".
std::string class_name(int code);

}  // namespace cloudsieve
