#include "steps/change.hpp"

#include <cmath>

#include "compute/masking.hpp"
#include "compute/statistics.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

constexpr std::array<std::pair<const char*, double>, 3> percentiles{{{"p5", 5}, {"median", 50}, {"p95", 95}}};

struct Results {
  std::uint64_t measured = 0;
  KeyRange extent;
  Spread spread{};
  std::array<KeyRange, percentiles.size()> up_to;
};

Findings findings_of(const Results& found) {
  const auto measured = static_cast<double>(found.measured);
  Findings findings{{{"measured", measured}}};
  if (found.measured == 0) return findings;
  const auto add = [&](const char* key, double value) { findings.values.push_back({key, value + 0.0}); };
  add("mean", found.spread.mean);
  add("rms", std::hypot(found.spread.mean, found.spread.deviation * std::sqrt((measured - 1) / measured)));
  add("min", float_of(found.extent.low));
  for (std::size_t i = 0; i < percentiles.size(); ++i) add(percentiles[i].first, float_of(found.up_to[i].high));
  add("max", float_of(found.extent.high));
  return findings;
}

}  // namespace

bool is_signed_change(std::string_view field) { return lower_case(field) == m3c2_field; }

Findings summary_of(Device& device, const float* values, std::uint32_t count) {
  if (count == 0) return {{{"measured", 0.0}}};
  // The statistics take a column of whole blocks, and a mask.
  const Layout layout{count, 31};
  const Scratch<float> padded(device.arena(), layout.capacity_of(0));
  device.fill(padded.data() + count, 0, (layout.capacity_of(0) - count) * sizeof(float));
  device.copy(padded.data(), values, count * sizeof(float));
  const auto start = reinterpret_cast<std::uintptr_t>(padded.data());
  const auto segments = to_device<std::uintptr_t>(device, {&start, 1});
  const Scratch<BlockRange> blocks(device.arena(), layout.blocks());
  const Scratch<std::uint8_t> bits(device.arena(), std::size_t{layout.blocks()} * block_groups);
  const Scratch<std::uint16_t> counts(device.arena(), layout.blocks());
  Results found;
  found.up_to.fill(finite_keys(ScalarType::float32));
  const auto results = to_device<Results>(device, {&found, 1});
  const ColumnView column{
      reinterpret_cast<std::byte**>(segments.data()), blocks.data(), &results.data()->extent, {}, layout.segment_shift};
  const MaskView finite{bits.data(), counts.data(), layout.blocks()};

  const auto masking = algorithms_for<Masking>(device);
  const auto statistics = algorithms_for<Statistics>(device);
  masking->keep_finite({column, column, column}, count, finite);
  masking->count(finite, &results.data()->measured);
  statistics->index_blocks(column, finite);
  statistics->measure_spread(column, finite, &results.data()->spread);
  for (std::size_t i = 0; i < percentiles.size(); ++i)
    statistics->narrow_to_percentile(column, finite, Side::high, percentiles[i].second,
                                     results.data()->up_to.data() + i);
  return findings_of(device.download(results.data()));
}

Findings summary_of(const Scan& scan) {
  const auto [count, spread] = measure_scanned(scan, 0, {ScalarType::float32});
  Results found{count, spread.extent, spread};
  for (std::size_t i = 0; i < percentiles.size() && count > 0; ++i)
    found.up_to[i].high = *percentile_of_scanned(scan, 0, ScalarType::float32, spread.extent, percentiles[i].second);
  return findings_of(found);
}

}  // namespace cloudsieve
