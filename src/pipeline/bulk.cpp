#include "pipeline/bulk.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cloudsieve {
namespace {

using Position = std::array<double, 3>;

constexpr std::uint64_t most_samples = 64;

/// The place in the cloud of the kept point that has `rank` others before it in its block.
std::uint32_t kept_point(Device& device, const MaskView& mask, std::uint32_t block, std::uint64_t rank) {
  std::array<std::uint8_t, block_points / 8> bits{};
  device.download(bits.data(), mask.bits + block * bits.size(), bits.size());
  std::uint32_t point = 0;
  while (!MaskView{bits.data()}.keeps(point) || rank-- > 0) ++point;
  return block * block_points + point;
}

std::vector<Position> sample_kept(Pipeline& pipeline) {
  ResidentCloud& cloud = pipeline.cloud();
  Device& device = *cloud.engine().device;
  const Mapping mapping(device);
  pipeline.evaluate();
  const Schema& schema = pipeline.stack().schema();
  cloud.position(schema);
  const MaskView mask = pipeline.stack().mask().view();
  if (mask.blocks == 0) return {};
  std::vector<std::uint16_t> counts(mask.blocks);
  device.download(counts.data(), mask.counts, counts.size() * sizeof counts[0]);
  std::vector<std::uint64_t> ends(mask.blocks);
  std::inclusive_scan(counts.begin(), counts.end(), ends.begin(), std::plus{}, std::uint64_t{0});

  std::vector<Position> sample(std::min(ends.back(), most_samples));
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const std::uint64_t rank = (2 * i + 1) * ends.back() / (2 * sample.size());
    const auto block = static_cast<std::uint32_t>(std::ranges::upper_bound(ends, rank) - ends.begin());
    const std::uint32_t point = kept_point(device, mask, block, rank - (ends[block] - counts[block]));
    for (std::size_t axis = 0; axis < 3; ++axis) sample[i][axis] = cloud.value_at(*schema.position[axis], point);
  }
  return sample;
}

}  // namespace

std::optional<Bulk> bulk_of_kept(Pipeline& pipeline) {
  std::vector<Position> sample = sample_kept(pipeline);
  if (sample.empty()) return std::nullopt;
  Bounds bounds;
  Position median{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::ranges::sort(sample, {}, [&](const Position& position) { return position[axis]; });
    bounds.min[axis] = sample.front()[axis];
    bounds.max[axis] = sample.back()[axis];
    median[axis] = sample[sample.size() / 2][axis];
  }
  return Bulk{bounds, std::ranges::min(sample, {}, [&](const Position& position) {
                return std::hypot(position[0] - median[0], position[1] - median[1], position[2] - median[2]);
              })};
}

}  // namespace cloudsieve
