#include "sample/sample.hpp"

#include "compute/system.hpp"
#include "sample/valley.hpp"

namespace cloudsieve {
namespace {

/// One point in 5,000, but no more in all than 100 million points have, since more would bury the valley in snow.
float stray_share(std::uint64_t points) { return 0.0002F * std::min(1.0F, 1e8F / static_cast<float>(points)); }

/// Flies over the valley once from south to north, so that a segment is a strip of it, as with real tiles.
struct Scan {
  std::array<ColumnView, sample_field_count> columns;
  std::uint64_t points;
  std::uint32_t seed;
  float stray_share;

  HOST_DEVICE void operator()(std::uint32_t point) const {
    using namespace valley;
    Dice dice(point ^ mix_bits(seed));
    // Steps of the golden ratio across the track cover the ground evenly at any count.
    const auto east = static_cast<std::int32_t>(
        (point * 0x9E37'79B9'7F4A'7C15 >> 32) * static_cast<std::uint64_t>(width * 1000) >> 32);
    const auto north = static_cast<std::int32_t>(point * static_cast<std::uint64_t>(length * 1000) / points);
    const float x = 0.001F * static_cast<float>(east);
    const float y = 0.001F * static_cast<float>(north);

    Surface hit = house(x, y, dice);
    std::uint8_t echo = 1;
    if (hit.z == 0) {
      hit = canopy(x, y, dice);
      if (hit.z == 0 || dice.roll() < 0.14F) {
        echo = hit.z == 0 ? 1 : 2;
        hit = terrain(x, y);
        // The sun stands in the south-west.
        const bool shaded = echo == 2 || canopy(x - 3, y - 3, dice).z > 0 || house(x - 2.5F, y - 2.5F, dice).z > 0;
        if (shaded) hit.colour = blend(hit.colour, {24, 36, 56}, 0.38F);
      }
    }
    if (dice.roll() < stray_share) {
      const bool high = dice.roll() < 0.8F;
      const float reach = dice.roll();
      hit = {hit.z + (high ? 3 + 32 * reach * reach : -2 - 9 * reach),
             {200, 204, 214},
             0.02F,
             high ? high_noise : low_noise};
    }

    const float grain = dice.between(0.95F, 1.05F);
    const auto channel = [&](float value) { return static_cast<std::uint8_t>(std::min(value * grain, 255.0F)); };
    columns[0].at<std::int32_t>(point) = east;
    columns[1].at<std::int32_t>(point) = north;
    columns[2].at<std::int32_t>(point) = static_cast<std::int32_t>(1000 * hit.z + dice.between(-15, 15));
    columns[3].at<std::uint16_t>(point) =
        static_cast<std::uint16_t>(4000 * hit.reflectance * grain * dice.between(0.75F, 1.25F));
    columns[4].at<std::uint8_t>(point) = hit.kind;
    columns[5].at<std::uint8_t>(point) = echo;
    columns[6].at<std::uint8_t>(point) = channel(hit.colour.red);
    columns[7].at<std::uint8_t>(point) = channel(hit.colour.green);
    columns[8].at<std::uint8_t>(point) = channel(hit.colour.blue);
  }
};

struct ThrustSampling final : Sampling {
  using Sampling::Sampling;

  void generate(const std::array<ColumnView, sample_field_count>& columns, std::uint64_t points,
                std::uint32_t seed) override {
    for_each_index(device_, points, Scan{columns, points, seed, stray_share(points)});
  }
};

}  // namespace

template <>
std::unique_ptr<Sampling> make_algorithms<Sampling, this_system>(Device& device) {
  return std::make_unique<ThrustSampling>(device);
}

}  // namespace cloudsieve
