// The short cuts that large clouds rely on, against ways that take none. $CLOUDSIEVE_TEST_POINTS sets the size, which
// tests/benchmarks/core.py takes to a billion points and past 2^31.

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <random>

#include "core/parallel.hpp"
#include "render/renderer.hpp"
#include "support/clouds.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

class Scale : public InEachMode {};

/// The word that the splat leaves in each pixel. Without the blocks' ranges, it takes each point by itself.
std::vector<std::uint64_t> splatted(Pipeline& pipeline, const Projection& projection, bool by_blocks) {
  Engine& engine = pipeline.cloud().engine();
  Device& device = *engine.device;
  const Mapping mapping(device);
  pipeline.evaluate();
  PositionView position = pipeline.cloud().position(pipeline.stack().schema());
  for (ColumnView& axis : position) axis.blocks = by_blocks ? axis.blocks : nullptr;
  std::vector<std::uint64_t> words(std::size_t{1} * projection.width * projection.height);
  const Scratch<std::uint64_t> nearest(device.arena(), words.size());
  const Scratch<std::uint32_t> images(device.arena(), 3 * words.size());
  engine.splatting->splat(
      position, pipeline.stack().mask().view(), projection, {Paint::Kind::classes, position}, nearest.data(),
      {images.data(), reinterpret_cast<float*>(images.data() + words.size()), images.data() + 2 * words.size()});
  device.download(words.data(), nearest.data(), words.size() * sizeof words[0]);
  return words;
}

/// From random sides and distances, so that blocks also cross the image's edges and the camera's plane.
void expect_same_pictures(Pipeline& pipeline, Size size, int views) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit;
  std::int64_t covered = 0;
  for (int view = 0; view < views; ++view) {
    Camera camera = frame_view(pipeline, std::nullopt, View::iso, size);
    camera.orbit(6.28 * unit(random), unit(random) - 0.5);
    camera.distance *= std::pow(0.5, view / 2 % 4);
    camera.clearance = frame_view(pipeline, std::nullopt, View::iso, size).distance;
    camera.perspective = view % 2 == 0;
    const Projection projection =
        project(camera, size, *borrowed_layer(pipeline), pipeline.footprint(), view % 3 == 0 ? 1 : 0.1F, 0);
    const std::vector<std::uint64_t> expected = splatted(pipeline, projection, false);
    covered += std::ranges::count_if(expected, [](std::uint64_t word) { return ~word != 0; });
    EXPECT_TRUE(splatted(pipeline, projection, true) == expected) << "view " << view;
  }
  EXPECT_GT(covered, views * size.width * size.height / 5);
}

TEST_P(Scale, TilesDrawWhatSinglePointsDraw) {
  Engine engine(GetParam(), Graphics::none);
  std::mt19937 random(1);
  std::vector<Point> points(150'000);
  // On a coarse grid, so that many depths tie.
  for (Point& point : points)
    point = {512'000 + 0.25 * (random() % 400), 0.25 * (random() % 400), 0.25 * (random() % 8)};
  for (const Encoding encoding : {Encoding{ScalarType::int32, 0.01, 0}, {ScalarType::float32}, {ScalarType::float64}}) {
    if (is_float(encoding.type)) points[7][1] = NAN;
    Pipeline pipeline(engine, table_of(points, encoding), {.segment_shift = 16});
    expect_same_pictures(pipeline, {96, 64}, 12);
    pipeline.set_steps(steps({"where z > 0.6 || y < 30"}));
    expect_same_pictures(pipeline, {96, 64}, 12);
  }
}

TEST_P(Scale, TheLastThresholdsHistogramIsThatOfAFullCount) {
  Engine engine(GetParam(), Graphics::none);
  std::vector<Point> points(40'000);
  std::vector<double> values(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = {0.01 * i, 0, 0};
    values[i] = i % 9000 == 0 ? HUGE_VAL : i % 9000 == 1 ? NAN : std::sqrt(i);
  }
  Table table = table_of(points, {ScalarType::int32, 0.01, 0});
  add_column(table, {"v", {ScalarType::float32}}, values);
  Pipeline pipeline(engine, table);
  pipeline.enable_histograms();
  for (const char* range : {"x::123.45", "x:77.7:", "x:20.48:40.95", "x:100.01:100.02", "x:900:", "x:-5:900",
                            "v:30:", "v::150.5", "v:p10:p90"}) {
    const Step threshold = step(std::string("range ") + range);
    // A step after it, even one that keeps everything, makes it count every point.
    pipeline.set_steps({threshold, step("range y::")});
    const auto counted = pipeline.wait_for_numbers().steps[0].surviving;
    pipeline.set_steps({threshold});
    EXPECT_EQ(pipeline.wait_for_numbers().steps[0].surviving, counted) << range;
  }
}

TEST_P(Scale, FramesKeepWhatALoopOverEveryPointKeeps) {
  const char* asked = std::getenv("CLOUDSIEVE_TEST_POINTS");
  const auto points = static_cast<std::uint64_t>(asked != nullptr ? std::stod(asked) : 300'000);
  Engine engine(GetParam(), Graphics::none);
  Pipeline pipeline(engine, Sample{points});
  pipeline.enable_histograms();
  const auto column = [&](std::size_t i) { return pipeline.cloud().download(*pipeline.cloud().schema().columns[i]); };
  std::array columns{column(0), column(1), column(2), column(3)};
  const std::array axes{columns[0].stored<std::int32_t>(), columns[1].stored<std::int32_t>(),
                        columns[2].stored<std::int32_t>()};
  const std::span intensity = columns[3].stored<std::uint16_t>();
  const std::int32_t top = axes[2][points / 3] + 20'000;
  pipeline.set_steps(steps({fmt::format("range z::{}e-3", top), "range intensity:300:"}));
  const Numbers numbers = pipeline.wait_for_numbers();
  const std::vector<std::uint8_t> mask = pipeline.cloud().in_file_order(pipeline.stack().mask());

  struct Tally {
    std::uint64_t kept = 0;
    std::uint64_t wrong = 0;
    std::array<std::int32_t, 3> min{INT32_MAX, INT32_MAX, INT32_MAX};
    std::array<std::int32_t, 3> max{INT32_MIN, INT32_MIN, INT32_MIN};
  };
  std::vector<Tally> tallies(64);
  parallel_for(tallies.size(), [&](std::size_t part) {
    Tally tally;
    for (std::uint64_t i = points * part / tallies.size(); i < points * (part + 1) / tallies.size(); ++i) {
      const bool keeps = axes[2][i] <= top && intensity[i] >= 300;
      tally.wrong += keeps != ((mask[i / 8] >> i % 8 & 1) != 0) ? 1 : 0;
      if (!keeps) continue;
      ++tally.kept;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        tally.min[axis] = std::min(tally.min[axis], axes[axis][i]);
        tally.max[axis] = std::max(tally.max[axis], axes[axis][i]);
      }
    }
    tallies[part] = tally;
  });
  std::uint64_t kept = 0;
  Bounds box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
  for (const Tally& tally : tallies) {
    EXPECT_EQ(tally.wrong, 0);
    kept += tally.kept;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Encoding& encoding = columns[axis].field.encoding;
      box.min[axis] = std::min(box.min[axis], tally.min[axis] * encoding.scale + encoding.offset);
      box.max[axis] = std::max(box.max[axis], tally.max[axis] * encoding.scale + encoding.offset);
    }
  }
  EXPECT_GT(kept, points / 10);
  EXPECT_LT(kept, points);
  EXPECT_EQ(numbers.kept, kept);
  EXPECT_EQ(numbers.bounds, box);
  for (const Numbers::OfStep& step : numbers.steps) {
    EXPECT_EQ(std::accumulate(step.surviving.begin(), step.surviving.end(), std::uint64_t{0}), kept);
  }
  expect_same_pictures(pipeline, asked != nullptr ? Size{1920, 1080} : Size{96, 64}, 6);

  pipeline.set_steps({});
  EXPECT_EQ(pipeline.wait_for_numbers().kept, points);
}

RUN_IN_EACH_MODE(Scale);

}  // namespace
}  // namespace cloudsieve
