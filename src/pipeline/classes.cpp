#include "pipeline/classes.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace cloudsieve {

std::vector<ClassCount> class_counts(const Encoding& encoding, KeyRange extent, const Histogram& bins) {
  if (extent.empty()) return {};
  const double low = std::ceil(value_of(encoding, extent.low));
  const double high = value_of(encoding, extent.high);
  if (high - low >= histogram_bins || std::abs(low) > 1e6) return {};
  const Binning binning(encoding.type, extent);
  std::vector<ClassCount> counts;
  for (auto code = static_cast<int>(low); code <= high; ++code) {
    const KeyRange keys = keys_passing<double>(encoding, Side::low, code)
                              .common(keys_passing<double>(encoding, Side::high, code))
                              .common(extent);
    if (!keys.empty() && bins[binning.bin(keys.low)] > 0) counts.push_back({code, bins[binning.bin(keys.low)]});
  }
  return counts;
}

bool holds_classes(std::string_view field) { return lower_case(field) == "classification"; }

std::string class_name(int code) {
  // 8 and 12 are reserved since point format 6, but files of the older formats still use them.
  constexpr std::array<std::string_view, standard_classes> names{"Never classified",
                                                                 "Unclassified",
                                                                 "Ground",
                                                                 "Low vegetation",
                                                                 "Medium vegetation",
                                                                 "High vegetation",
                                                                 "Building",
                                                                 "Low noise",
                                                                 "Model key point",
                                                                 "Water",
                                                                 "Rail",
                                                                 "Road surface",
                                                                 "Overlap",
                                                                 "Wire guard",
                                                                 "Wire conductor",
                                                                 "Transmission tower",
                                                                 "Wire connector",
                                                                 "Bridge deck",
                                                                 "High noise",
                                                                 "Overhead structure",
                                                                 "Ignored ground",
                                                                 "Snow",
                                                                 "Temporal exclusion"};
  return code >= 0 && code < std::ssize(names) ? std::string(names[code]) : fmt::format("Class {}", code);
}

}  // namespace cloudsieve
