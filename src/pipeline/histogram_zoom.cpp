#include "pipeline/histogram_zoom.hpp"

#include <numeric>

namespace cloudsieve {
namespace {

constexpr double stray_share = 0.01;
constexpr double squeezed = 1.0 / 3;
/// On each side, as a share of the bulk: room for its tails, which is where a threshold goes.
constexpr double margin = 0.3;

}  // namespace

std::optional<KeyRange> bulk_of(const Encoding& encoding, const StepResult& step) {
  if (step.extent.empty()) return std::nullopt;
  // A histogram with a bin for every value shows all that there is.
  if (!is_float(encoding.type) && step.extent.high - step.extent.low < histogram_bins) return std::nullopt;
  const Histogram& bins = step.incoming;
  const double strays = stray_share * std::accumulate(bins.begin(), bins.end(), 0.0);
  std::size_t first = 0;
  std::size_t last = bins.size() - 1;
  for (double below = bins[first]; first < last && below <= strays;) below += bins[++first];
  for (double above = bins[last]; first < last && above <= strays;) above += bins[--last];

  const double bin = Binning(encoding.type, step.extent).bin_fraction();
  const double share = bin * static_cast<double>(last + 1 - first);
  if (!(share > 0 && share < squeezed)) return std::nullopt;
  const auto value_at = [&](double along) {
    return std::lerp(value_of(encoding, step.extent.low), value_of(encoding, step.extent.high), along);
  };
  const double start = bin * static_cast<double>(first);
  const KeyRange keys = step.extent.common(keys_passing(encoding, Side::low, value_at(start - margin * share)))
                            .common(keys_passing(encoding, Side::high, value_at(start + (1 + margin) * share)));
  return keys.low < keys.high ? std::optional(keys) : std::nullopt;
}

}  // namespace cloudsieve
