// What the window works out before it shows it: digits, slopes, colours and first guesses.

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "document/measurement.hpp"
#include "pipeline/bulk.hpp"
#include "pipeline/value_text.hpp"
#include "render/palette.hpp"
#include "steps/groups.hpp"
#include "support/clouds.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

using testing::ElementsAre;

TEST(Digits, AreThoseOfTheGrid) {
  for (const auto& [scale, decimals] : std::map<double, int>{
           {10, 0}, {1, 0}, {0.25, 2}, {0.01, 2}, {double{0.001F}, 3}, {0.00025, 5}, {1.0 / 3, 1}, {1e-7, 7}})
    EXPECT_EQ(grid_decimals({ScalarType::int32, scale}), decimals) << scale;
  EXPECT_EQ(grid_decimals({ScalarType::float64}), std::nullopt);
  EXPECT_EQ(coordinate_text({ScalarType::int32, 0.01, 849'000}, 849'497.9000000001), "849497.90");
  EXPECT_EQ(coordinate_text({ScalarType::float32}, double{0.1F}), "0.1");
  EXPECT_EQ(size_text({{0, 0, 0}, {1.5, 2.25, 3.125}}, {2, 2, std::nullopt}), "1.50 × 2.25 × 3.1250");
  EXPECT_EQ(size_text({{0, 0, 0}, {0.0228343, 99.98, 12'345.67}}, {7, 2, 2}), "0.0228343 × 99.98 × 12346");
}

/// From the origin, on a layer whose positions have this encoding.
std::map<std::string, std::string> readings_to(glm::dvec3 end, Encoding encoding, glm::dvec3 zenith = {0, 0, 1}) {
  Engine engine(Backend::cpu, Graphics::none);
  Pipeline pipeline(engine, table_of({{0, 0, 0}}, encoding));
  const Layers layers{borrowed_layer(pipeline)};
  std::map<std::string, std::string> readings;
  for (const auto& [name, value] : readings_of({{glm::dvec3(0)}, {end}}, zenith, layers)) readings[name] = value;
  return readings;
}

TEST(Distance, HasNoMoreDecimalsThanThePoints) {
  EXPECT_EQ(readings_to({1, 1, 0}, {ScalarType::int32, 0.01})["Distance"], "1.41");
  EXPECT_EQ(readings_to({1, 1, 0}, {ScalarType::int32, 0.0001})["Distance"], "1.414");
  EXPECT_EQ(readings_to({1, 1, 0}, {ScalarType::float64})["Distance"], "1.414");
}

TEST(Distance, GivesTheSlopeAndTheBearingFromTheFirstPoint) {
  const auto slope_and_bearing = [](glm::dvec3 end, glm::dvec3 zenith = {0, 0, 1}) {
    auto readings = readings_to(end, {ScalarType::float64}, zenith);
    return std::array{readings["Slope"], readings["Bearing"]};
  };
  EXPECT_THAT(slope_and_bearing({0, 10, 10}), ElementsAre("45.0° (100.0%)", "0.0°"));
  EXPECT_THAT(slope_and_bearing({3, -4, -0.5}), ElementsAre("-5.7° (-10.0%)", "143.1°"));
  EXPECT_THAT(slope_and_bearing({-1, 0, -1e-6}), ElementsAre("0.0° (0.0%)", "270.0°"));
  EXPECT_THAT(slope_and_bearing({-1e-6, 1, 0}), ElementsAre("0.0° (0.0%)", "0.0°"));
  EXPECT_THAT(slope_and_bearing({0, 0, -2}), ElementsAre("-90.0°", ""));
  EXPECT_THAT(slope_and_bearing({2, 1, 0}, {0, 1, 0}), ElementsAre("26.6° (50.0%)", ""));
}

TEST(ClassColours, DifferForEveryClassAndPlainlyForThoseThatAreSeenTogether) {
  const Palette& palette = class_palette();
  EXPECT_EQ(std::set(palette.begin(), palette.end()).size(), 256);
  const auto apart = [&](int a, int b) {
    return std::hypot(palette[a][0] - palette[b][0], palette[a][1] - palette[b][1], palette[a][2] - palette[b][2]);
  };
  for (int code = 64; code < 256; ++code) {
    for (const int other : {1, 2, 3, 4, 5, 6, 7, 9}) EXPECT_GT(apart(code, other), 25) << code << " and " << other;
    for (int other = std::max(code - 8, code < 68 ? 64 : 68); other < code; ++other)
      EXPECT_GT(apart(code, other), 25) << code << " and " << other;
  }
}

TEST(StepGroups, HoldEveryStepOnce) {
  std::vector<const StepKind*> kinds;
  for (const StepGroup& group : step_groups()) {
    EXPECT_FALSE(group.kinds.empty()) << group.title;
    kinds.insert(kinds.end(), group.kinds.begin(), group.kinds.end());
  }
  EXPECT_THAT(kinds, testing::ElementsAreArray(step_kinds()));
}

class BulkOfPoints : public InEachMode {};
RUN_IN_EACH_MODE(BulkOfPoints);

TEST_P(BulkOfPoints, IsWhereTheKeptOnesAre) {
  // Two tiles with a wide gap, of which the western is the larger, and a stray.
  std::vector<Point> points{{5, 5, 1e5}};
  for (int x = 0; x < 100; ++x) {
    for (int y = 0; y < 100; ++y) points.push_back({x < 70 ? x : x + 1000.0, 1.0 * y, 0.5});
  }
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table_of(points, {ScalarType::int32, 0.5, -20}), {.segment_shift = 12});
  Bulk bulk = bulk_of_kept(pipeline).value_or(Bulk{});
  EXPECT_THAT(points, testing::Contains(bulk.middle));
  EXPECT_NEAR(bulk.middle[0], 50, 19);
  EXPECT_GT(bulk.bounds.max[0], 1070);
  EXPECT_EQ(bulk.bounds.max[2], 0.5);

  pipeline.set_steps(steps({"range x:1099:", "range y:7:9", "translate 0,0,1"}));
  bulk = bulk_of_kept(pipeline).value_or(Bulk{});
  EXPECT_EQ(bulk.middle, (Point{1099, 8, 1.5}));
  pipeline.set_steps(steps({"range x:2000:"}));
  EXPECT_FALSE(bulk_of_kept(pipeline));
}

}  // namespace
}  // namespace cloudsieve
