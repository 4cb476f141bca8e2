// The product's central promise: a frame neither reads back, nor waits, nor allocates.

#include <gmock/gmock.h>

#include <set>

#include "render/renderer.hpp"
#include "support/clouds.hpp"
#include "support/counting_device.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

/// Steps, of which one has "{}" where its slider's number goes.
class SliderFrames : public testing::TestWithParam<std::vector<std::string>> {};

TEST_P(SliderFrames, AHundredStallNoMoreThanTen) {
  open_context();
  auto owned = std::make_unique<CountingDevice>();
  const CountingDevice& device = *owned;
  Engine engine(std::move(owned));
  Pipeline pipeline(engine, Sample{5000});
  pipeline.enable_histograms();
  pipeline.set_colouring("intensity");
  Renderer renderer(pipeline);
  constexpr Size size{64, 48};
  const Camera camera = frame_view(pipeline, std::nullopt, View::iso, size);

  std::set<std::uint64_t> kept;
  const auto counts_after = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      std::vector<std::string> texts = GetParam();
      for (std::string& text : texts) text = fmt::format(fmt::runtime(text), 1 + frame % 7);
      pipeline.set_steps(steps(texts));
      EXPECT_TRUE(renderer.draw(camera, viewer_look, size, /*post_numbers=*/true));
      kept.insert(pipeline.numbers().kept);
    }
    return std::array{device.counts.readbacks, device.counts.waits, device.counts.allocations};
  };
  const auto ten = counts_after(10);
  EXPECT_EQ(counts_after(100), ten);
  EXPECT_THAT(ten, testing::Each(testing::Gt(0))) << "the device counts";
  EXPECT_GT(kept.size(), 2) << "the slider moves";
}

INSTANTIATE_TEST_SUITE_P(
    Steps, SliderFrames,
    testing::Values(std::vector<std::string>{"range z::p{}0"},
                    std::vector<std::string>{"range intensity:p{}0:", "class 2,5,6", "where z > 0", "rotate z:30"},
                    std::vector<std::string>{"slab 512000,5403000,0:1,1,0:{}00"},
                    std::vector<std::string>{"voxel 1:centroid", "sor 8:0.{}", "range z::mean+sd"},
                    std::vector<std::string>{"hag", "radius 8:{}"}, std::vector<std::string>{"plane 9", "cluster 7:{}"},
                    std::vector<std::string>{"shape 8", "range planarity:0.{}:"}));

}  // namespace
}  // namespace cloudsieve
