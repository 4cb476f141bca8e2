#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "pipeline/raster_sink.hpp"
#include "pipeline/rasterising.hpp"
#include "pipeline/runner.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

/// On a grid of eighths, which every encoding here holds exactly, so that many lie on faces.
std::vector<Point> scattered(std::size_t count) {
  std::mt19937 random(7);
  const auto eighths = [&](int low, int high) {
    return std::uniform_int_distribution(8 * low, 8 * high)(random) / 8.0;
  };
  std::vector<Point> points(count);
  for (Point& point : points) point = {eighths(-20, 9), eighths(1000, 1017), eighths(-50, 50)};
  return points;
}

float reduced(const std::vector<double>& values, Reduction reduction, double cell) {
  const auto count = static_cast<double>(values.size());
  if (is_count(reduction)) return static_cast<float>(reduction == Reduction::count ? count : count / (cell * cell));
  if (values.empty()) return no_value;
  if (reduction == Reduction::mean)
    return static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0) / count);
  return static_cast<float>(reduction == Reduction::min ? std::ranges::min(values) : std::ranges::max(values));
}

class Rasters : public InEachMode {
 protected:
  static RasterGrid raster_of(Table table, const RasterSpec& spec, const std::vector<std::string>& texts = {}) {
    Engine engine(GetParam(), Graphics::none);
    Pipeline pipeline(engine, std::move(table));
    pipeline.set_steps(steps(texts));
    return rasterise(pipeline, spec);
  }
};
RUN_IN_EACH_MODE(Rasters);

TEST_P(Rasters, EqualAPlainLoopForEveryEncodingAndReduction) {
  constexpr double cell = 0.5;
  const std::vector<Point> points = scattered(6000);
  std::map<std::array<double, 2>, std::vector<double>> cells;
  for (const auto& [x, y, z] : points) {
    if (z >= -40) cells[{std::floor(x / cell), std::floor(y / cell)}].push_back(z);
  }
  using enum Reduction;
  for (const Encoding encoding :
       {Encoding{ScalarType::int32, 0.125, 100}, {ScalarType::float32}, {ScalarType::float64}}) {
    for (const Reduction reduction : {mean, min, max, count, density}) {
      const RasterGrid raster = raster_of(table_of(points, encoding), {cell, "z", reduction}, {"range z:-40:"});
      ASSERT_EQ(raster.cells, (CellRange{-40, 2000, 19, 2035}));
      std::vector<float> expected;
      for (int y = 2034; y >= 2000; --y) {
        for (int x = -40; x < 19; ++x) expected.push_back(reduced(cells[{1.0 * x, 1.0 * y}], reduction, cell));
      }
      const auto is_same = [](float a, float b) { return std::isnan(a) ? std::isnan(b) : std::abs(a - b) <= 4e-6; };
      EXPECT_TRUE(std::ranges::equal(raster.values, expected, is_same)) << name_of(reduction);
    }
  }
}

TEST_P(Rasters, LeaveOutValuesThatAreNotFiniteAndKeepTinyAndHugeOnes) {
  Table table = table_of({{0, 0, 0}, {0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {2, 0, 0}, {3, 0, 0}, {3, 0, 0}});
  add_column(table, {"v", {ScalarType::float64}}, {std::nan(""), 3, HUGE_VAL, 1e-30, 3e-30, -1e30, 2});
  EXPECT_THAT(raster_of(std::move(table), {.value = "v"}).values,
              ElementsAre(3, IsNan(), testing::FloatEq(2e-30F), testing::FloatEq(-5e29F)));
}

TEST_P(Rasters, FillAHoleInAPlaneExactlyAndNoFurtherThanAsked) {
  const auto plane = [](double x, double y) { return 100 + 0.5 * x - 0.25 * y; };
  std::vector<Point> points;
  for (int y = -12; y <= 12; ++y) {
    for (int x = -12; x <= 12; ++x) {
      if (std::max(std::abs(x), std::abs(y)) > 4) points.push_back({x + 0.5, y + 0.5, plane(x, y)});
    }
  }
  const RasterGrid closed = raster_of(table_of(points), {.fill = 5});
  for (int y = -4; y <= 4; ++y) {
    for (int x = -4; x <= 4; ++x) EXPECT_NEAR(closed.at(x, y), plane(x, y), 1e-4);
  }
  EXPECT_EQ(raster_of(table_of(points), {.fill = 3}).filled(), 25 * 25 - 3 * 3);
}

TEST_P(Rasters, OfAPartAreAsInTheWholeButForTheirReach) {
  const std::vector<Point> points = scattered(300);
  RasterSpec spec{.cell = 0.25, .fill = 1};
  const RasterGrid whole = raster_of(table_of(points), spec);
  const CellRange wanted{-30, 4025, -10, 4040};
  spec.within = wanted.grown(spec.reach());
  const RasterGrid part = raster_of(table_of(points), spec);
  ASSERT_EQ(part.cells, spec.within);
  for (std::int64_t y = wanted.south; y < wanted.north; ++y) {
    for (std::int64_t x = wanted.west; x < wanted.east; ++x)
      ASSERT_THAT(part.at(x, y), testing::NanSensitiveFloatNear(whole.at(x, y), 0));
  }
}

TEST_P(Rasters, AreTheSameBytesInSlicesAndWhole) {
  const ScratchDir folder;
  std::vector<Point> points = scattered(5000);
  // The slices' cells then grow westward and southward.
  std::ranges::sort(points, std::greater(), [](const Point& point) { return point[0] + point[1]; });
  Table table = table_of(points, {ScalarType::int32, 0.125, 0});
  std::vector<double> wide;
  wide.reserve(points.size());
  for (const Point& point : points) wide.push_back(point[2] * std::pow(7.3, point[0]));
  add_column(table, {"gps_time", {ScalarType::float64}}, wide);
  write_cloud(table, Selection(table.size, 0xFF), folder.path() / "in.las", {});
  for (const RasterSpec& spec : {RasterSpec{.cell = 0.3, .fill = 1}, {2, "gps_time"}, {1, "z", Reduction::max}}) {
    const auto bytes = [&](Backend backend, std::size_t slice) {
      RasterSink sink(spec, {folder.path() / "out.tif", true});
      // Both keep every point, but a percentile needs the cloud whole.
      Runner({backend, steps({slice > 0 ? "range z::" : "range z:p0:"}), slice})
          .run(Files{{folder.path() / "in.las"}}, {&sink});
      return read_bytes(folder.path() / "out.tif");
    };
    const std::string whole = bytes(Backend::cpu, 0);
    EXPECT_TRUE(bytes(GetParam(), 0) == whole) << spec.value;
    EXPECT_TRUE(bytes(GetParam(), 600) == whole) << spec.value;
  }
}

TEST_P(Rasters, ThatCannotFitAreRefusedWithACellThatCan) {
  const auto table = [] { return table_of({{0, 0, 0}, {3e6, 3e6, 0}}); };
  EXPECT_THAT(error_of([&] { raster_of(table(), {}); }), HasSubstr("3,000,001 by 3,000,001 cells of 1 are too many"));
  EXPECT_THAT(error_of([&] { raster_of(table(), {}); }), HasSubstr("give --cell "));
  EXPECT_THAT(error_of([&] { raster_of(table(), {.cell = 1e-20}); }), HasSubstr("larger --cell"));
  EXPECT_THAT(error_of([&] { raster_of(table(), {.cell = -1}); }), HasSubstr("--cell -1: expected a length"));
  EXPECT_THAT(error_of([&] { raster_of(table(), {1e5, "zz"}); }), HasSubstr(R"(no field "zz")"));
}

}  // namespace
}  // namespace cloudsieve
