// Every step but --range, against brute force and geometry.

#include <gmock/gmock.h>

#include <map>
#include <numeric>
#include <random>

#include "document/history.hpp"
#include "pipeline/export.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using reference::Kept;
using testing::HasSubstr;

Point point_of(const Table& table, std::size_t i) {
  return {table.columns[0].value(i), table.columns[1].value(i), table.columns[2].value(i)};
}

double distance(const Point& a, const Point& b) {
  return std::sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]));
}

/// A bumpy sheet with repeated points, NaNs and a class; with `stray`, one point is 10,000,000 km away.
Table random_scan(std::size_t size, ScalarType type, bool stray = false) {
  std::mt19937 random(size);
  std::uniform_real_distribution<double> spread(-10, 10);
  std::vector<Point> points(size);
  std::vector<double> classes(size);
  for (std::size_t i = 0; i < size; ++i) {
    points[i] = {spread(random), spread(random), std::pow(spread(random) / 7, 5)};
    if (i % 50 == 7) points[i] = points[random() % i];
    if (i % 90 == 11 && is_float(type)) points[i][1] = NAN;
    classes[i] = static_cast<double>(i == 0 ? 2 : random() % 7);
  }
  if (stray) points.back() = {1e10, 0, 0};
  Table table = table_of(points, {type, is_float(type) ? 1 : 0.01, 0});
  add_column(table, {"classification", {ScalarType::uint8}}, classes);
  return table;
}

std::vector<Table> random_scans() {
  using enum ScalarType;
  return {random_scan(1, float32),    random_scan(2, int32),    random_scan(21, float64),
          random_scan(1025, float32), random_scan(2500, int32), random_scan(2100, float64, true)};
}

class StepsTest : public InEachMode {
 protected:
  struct Result {
    Table table;
    Kept kept;

    [[nodiscard]] double value(const std::string& field, std::size_t i) const {
      return reference::column_named(table, field).value(i);
    }
    [[nodiscard]] std::size_t count() const { return std::ranges::count(kept, true); }
  };

  static Result result_of(Pipeline& pipeline) {
    Snapshot snapshot = take_snapshot(pipeline, {.scores = true});
    Result result{snapshot.table, unpacked(snapshot.kept, snapshot.table.size)};
    EXPECT_EQ(pipeline.wait_for_numbers().bounds, reference::bounds(result.table, result.kept)) << "the box is tight";
    return result;
  }

  Engine& engine() {
    if (!engine_) engine_.emplace(GetParam(), Graphics::opengl);
    return *engine_;
  }

  Result run(const Table& table, const std::vector<Step>& list) {
    Pipeline pipeline(engine(), table, {.segment_shift = table.size < 100'000 ? 11U : 20U});
    pipeline.set_steps(list);
    return result_of(pipeline);
  }

  void expect_keeps(const Table& table, const std::string& text,
                    const std::function<bool(double, double, double, double)>& holds) {
    Step one = step(text);
    for (const bool inverted : {false, true}) {
      one.inverted = inverted;
      Kept expected = reference::finite(table);
      for (std::size_t i = 0; i < table.size; ++i) {
        const auto [x, y, z] = point_of(table, i);
        expected[i] = expected[i] && holds(x, y, z, table.columns[3].value(i)) != inverted;
      }
      EXPECT_TRUE(run(table, {one}).kept == expected) << to_text(one);
    }
  }

 private:
  std::optional<Engine> engine_;
};
RUN_IN_EACH_MODE(StepsTest);

TEST_P(StepsTest, PointwiseStepsMatchTheirDefinitions) {
  const Table table = random_scan(5000, ScalarType::float64);
  expect_keeps(table, "class 2,6,300", [](double, double, double, double c) { return c == 2 || c == 6; });
  expect_keeps(table, "crop 5,-2,-1,-3,7,0.5", [](double x, double y, double z, double) {
    return x >= -3 && x <= 5 && y >= -2 && y <= 7 && z >= -1 && z <= 0.5;
  });
  expect_keeps(table, "where -x + 2 * y / 4 - 1 > abs(z) || !(classification != 3) && 2.5 >= hypot(x, y, z)",
               [](double x, double y, double z, double c) {
                 return -x + y / 2 - 1 > std::abs(z) || (c == 3 && std::hypot(x, y, z) <= 2.5);
               });
  expect_keeps(table, "where isnan(sqrt(\"X\")) && classification < 4.5 && -3 < y",
               [](double x, double y, double, double c) { return x < 0 && c <= 4 && y > -3; });
  expect_keeps(table, "where classification > 255 || classification < 0",
               [](double, double, double, double) { return false; });
  expect_keeps(table, "box 1,2,0,8,2,1,90", [](double x, double y, double z, double) {
    return std::abs(x - 1) <= 1 && std::abs(y - 2) <= 4 && std::abs(z) <= 0.5;
  });
  expect_keeps(table, "box 0,0,0,99,2,99,45",
               [](double x, double y, double, double) { return std::abs(y - x) <= std::sqrt(2); });
  expect_keeps(table, "slab 1,0,0:3,4,0:2",
               [](double x, double y, double, double) { return std::abs(0.6 * (x - 1) + 0.8 * y) <= 1; });
  expect_keeps(table, "lasso 0,0,8,0,8,3,3,3,3,8,0,8", [](double x, double y, double, double) {
    return std::min(x, y) > 0 && std::max(x, y) < 8 && std::min(x, y) < 3;
  });
  expect_keeps(table, "lasso -1,-1,1,-1,1,1,-1,1:0,1,0,0,0,0,1,0,1,0,0,0",
               [](double x, double y, double z, double) { return std::max(std::abs(y), std::abs(z)) < x; });
}

TEST_P(StepsTest, AnExpressionComparesAFieldAsARangeDoes) {
  for (const Encoding encoding : {Encoding{ScalarType::float32}, {ScalarType::int32, 0.1, 0}}) {
    const Table table = table_of({{0.2, 0, 0}, {0.3, 0, 0}, {0.4, 0, 0}}, encoding);
    for (const auto& [text, count] : std::map<std::string, int>{
             {"x == 0.3", 1}, {"x != 0.3", 2}, {"x < 0.3", 1}, {"x <= 0.3", 2}, {"0.3 < x", 1}, {"x >= 0.3", 2}}) {
      EXPECT_EQ(run(table, {step("where " + text)}).count(), count) << text;
    }
  }
}

TEST_P(StepsTest, OutlierScoresMatchBruteForce) {
  for (const Table& table : random_scans()) {
    SCOPED_TRACE(table.size);
    const Step first = step("range classification:1:");
    const Kept input = run(table, {first}).kept;
    const Result by_radius = run(table, {first, step("radius 0.7003:3")});
    std::map<std::size_t, Result> by_k;
    for (const int k : {1, 8, 40}) by_k[k] = run(table, {first, step(fmt::format("sor {}:1", k))});
    std::vector<Point> points;
    for (std::size_t i = 0; i < table.size; ++i) {
      if (input[i]) points.push_back(point_of(table, i));
    }
    for (std::size_t i = 0, at = 0; i < table.size; ++i) {
      if (!input[i]) continue;
      std::vector<double> distances;
      distances.reserve(points.size());
      for (const Point& other : points) distances.push_back(distance(points[at], other));
      distances.erase(distances.begin() + static_cast<std::ptrdiff_t>(at++));
      const auto within = std::ranges::count_if(distances, [](double length) { return length <= 0.7003; });
      ASSERT_EQ(by_radius.value("neighbours", i), within);
      ASSERT_EQ(by_radius.kept[i], within >= 3);
      std::ranges::partial_sort(distances, distances.begin() + std::min<std::ptrdiff_t>(40, std::ssize(distances)));
      for (const auto& [k, result] : by_k) {
        const std::size_t count = std::min(k, distances.size());
        const double sum = std::accumulate(distances.data(), distances.data() + count, 0.0);
        ASSERT_FLOAT_EQ(result.value("mean_distance", i), count > 0 ? sum / count : 0) << "K " << k;
      }
    }
    for (const auto& [k, result] : by_k) {
      EXPECT_TRUE(result.kept ==
                  reference::range(result.table, {"mean_distance", {}, {Bound::Kind::deviations, 1}}, input));
    }
  }
}

TEST_P(StepsTest, VoxelsMatchBruteForce) {
  constexpr double size = 1.25;
  for (const Table& table : random_scans()) {
    const Kept finite = reference::finite(table);
    std::map<Point, std::vector<std::size_t>> cells;
    for (std::size_t i = 0; i < table.size; ++i) {
      Point centre = point_of(table, i);
      for (double& value : centre) value = (std::floor(value / size) + 0.5) * size;
      if (finite[i]) cells[centre].push_back(i);
    }
    const Result nearest = run(table, {step("voxel 1.25")});
    const Result centroid = run(table, {step("voxel 1.25:centroid")});
    EXPECT_EQ(nearest.count(), cells.size());
    EXPECT_TRUE(centroid.kept == nearest.kept);
    for (const auto& [centre, members] : cells) {
      const std::size_t chosen = std::ranges::min(
          members, {}, [&, &middle = centre](std::size_t i) { return distance(point_of(table, i), middle); });
      ASSERT_TRUE(nearest.kept[chosen]);
      Point mean{};
      for (const std::size_t i : members) {
        for (std::size_t axis = 0; axis < 3; ++axis) mean[axis] += point_of(table, i)[axis] / members.size();
      }
      ASSERT_LT(distance(point_of(centroid.table, chosen), mean), 1e-9);
    }
  }
}

TEST_P(StepsTest, HeightAboveGroundMatchesBruteForce) {
  for (const Table& table : random_scans()) {
    const Result result = run(table, {step("hag")});
    ASSERT_TRUE(result.kept == reference::finite(table));
    std::vector<Point> ground;
    for (std::size_t i = 0; i < table.size; ++i) {
      if (result.kept[i] && table.columns[3].value(i) == 2) ground.push_back(point_of(table, i));
    }
    for (std::size_t i = 0; i < table.size; ++i) {
      if (!result.kept[i]) continue;
      const Point point = point_of(table, i);
      const Point below = std::ranges::min(ground, {}, [&](const Point& other) {
        return std::pair{std::pow(other[0] - point[0], 2) + std::pow(other[1] - point[1], 2), other[2]};
      });
      ASSERT_FLOAT_EQ(result.value("hag", i), table.columns[3].value(i) == 2 ? 0 : point[2] - below[2]);
    }
  }
  EXPECT_THAT(error_of([&] { run(random_scan(100, ScalarType::float32), steps({"class 1", "hag"})); }),
              HasSubstr("class 2"));
}

TEST_P(StepsTest, CloudsThatHangOtherToolsFinish) {
  constexpr std::size_t count = 2'000'000;
  const Table copies = table_of(std::vector<Point>(count, {1, 2, 3}), {ScalarType::float32});
  EXPECT_EQ(run(copies, steps({"sor 8:1", "radius 0.1:1999999", "voxel 0.5"})).count(), 1);

  // On a unit lattice, only the ends or the rim have fewer than all their neighbours.
  std::vector<Point> line(250'000);
  std::vector<Point> plane(250'000);
  for (std::size_t i = 0; i < line.size(); ++i) {
    line[i] = {0, 0, 0.01 * i};
    plane[i] = {0.01 * (i % 500), 0.01 * std::floor(i / 500.0), 0};
  }
  const Encoding centimetres{ScalarType::int32, 0.01, 0};
  EXPECT_EQ(run(table_of(line, centimetres), steps({"radius 0.01:2"})).count(), line.size() - 2);
  plane.push_back({1e6, 0, 0});
  EXPECT_EQ(run(table_of(plane, centimetres), steps({"radius 0.01:4"})).count(), 498 * 498);
  EXPECT_EQ(run(table_of(plane, centimetres), steps({"sor 8:3"})).count(), 500 * 500);
  EXPECT_EQ(run(table_of({{0, 0, 0}, {0.004, 0, 0}, {5000, 5000, 900}}), steps({"voxel 0.01"})).count(), 2);
  EXPECT_EQ(run(table_of({}), steps({"sor 8:1", "radius 1:1", "voxel 1:centroid", "scale 2"})).count(), 0);
}

TEST_P(StepsTest, TransformsMovePointsAndTurnNormals) {
  Table table = table_of({{1, 2, 3}, {4, 0, 0}}, {ScalarType::int32, 0.001, 0});
  for (const auto& [name, value] : {std::pair{"nx", 0.6}, {"ny", 0.8}, {"nz", 0.0}})
    add_column(table, {name, {ScalarType::float32}}, {value, value});
  const Result turned = run(table, steps({"rotate z:90", "translate 10,0,0.5", "range x::9"}));
  EXPECT_EQ(point_of(turned.table, 0), (Point{8, 1, 3.5}));
  EXPECT_EQ(turned.kept, (Kept{true, false}));
  EXPECT_FLOAT_EQ(turned.value("nx", 0), -0.8);
  EXPECT_FLOAT_EQ(turned.value("ny", 0), 0.6);

  // The plane 3x + 4y = c becomes -x + 4y = c.
  const Result mirrored = run(table, steps({"scale -3,1,1"}));
  EXPECT_EQ(point_of(mirrored.table, 1), (Point{-12, 0, 0}));
  EXPECT_FLOAT_EQ(mirrored.value("nx", 1), -1 / std::sqrt(17));
  EXPECT_EQ(point_of(run(table, steps({"matrix 0,0,1,5,1,0,0,6,0,2,0,7,0,0,0,1"})).table, 0), (Point{8, 7, 11}));
}

TEST_P(StepsTest, TransformsTurnAndScaleGaussianSplats) {
  // A quarter turn about x, and radii of e.
  Table table = table_of({{1, 0, 0}});
  for (const auto& [name, value] : {std::pair{"rot_0", 2},
                                    {"rot_1", 2},
                                    {"rot_2", 0},
                                    {"rot_3", 0},
                                    {"scale_0", 1},
                                    {"scale_1", 1},
                                    {"scale_2", 1},
                                    {"f_rest_0", 0}})
    add_column(table, {name, {ScalarType::float32}}, {1.0 * value});
  // A further quarter turn about z takes x to y and y to z, which is a third of a turn about (1, 1, 1).
  const Result turned = run(table, steps({"rotate z:90", "scale 3"}));
  for (const char* part : {"rot_0", "rot_1", "rot_2", "rot_3"}) EXPECT_FLOAT_EQ(turned.value(part, 0), std::sqrt(2));
  EXPECT_FLOAT_EQ(turned.value("scale_2", 0), 1 + std::log(3));

  Pipeline pipeline(engine(), table);
  const auto warnings_of = [&](const char* text) {
    pipeline.set_steps({step(text)});
    return pipeline.stack().warnings();
  };
  EXPECT_THAT(warnings_of("translate 1,2,3"), testing::IsEmpty());
  EXPECT_THAT(warnings_of("rotate x:5"), testing::ElementsAre(HasSubstr("f_rest")));
  EXPECT_THAT(warnings_of("scale 1,1,2"), testing::ElementsAre(HasSubstr("keep their shapes")));
}

TEST_P(StepsTest, AnyHistoryOfEditsGivesWhatAFreshRunOfItsStepsGives) {
  const Table table = random_scan(5000, ScalarType::int32);
  const std::vector<Step> pool = steps({"sor 6:1", "sor 6:2", "sor 12:1", "radius 0.9:2", "radius 0.9:3", "voxel 0.3",
                                        "voxel 0.3:centroid", "rotate z:30", "rotate z:40", "range z:p2:p99",
                                        "range x::mean+2sd", "class 0,1,2,3,4,5", "where x * y < 70"});
  Pipeline pipeline(engine(), table, {.segment_shift = 11});
  pipeline.stack().work_in_background();
  pipeline.enable_histograms();
  Layers layers{borrowed_layer(pipeline)};
  History history(layers);
  std::mt19937 random(3);
  std::vector<std::vector<Step>> trail{{}};
  const auto expect_fresh = [&] {
    SCOPED_TRACE(testing::Message() << "after edit " << trail.size());
    const Result fresh = run(table, pipeline.all_steps());
    const Result edited = result_of(pipeline);
    ASSERT_TRUE(edited.kept == fresh.kept);
    EXPECT_EQ(reference::bounds(edited.table, edited.kept), reference::bounds(fresh.table, fresh.kept));
  };
  while (trail.size() < 40) {
    std::vector<Step> list = pipeline.steps();
    const std::size_t at = list.empty() ? 0 : random() % list.size();
    const unsigned edit = list.size() < 2 ? 0 : random() % 7;
    if (edit <= 1) list.insert(list.begin() + static_cast<std::ptrdiff_t>(at), pool[random() % pool.size()]);
    if (edit == 2) list[at] = pool[random() % pool.size()];
    if (edit == 3) list[at].enabled = !list[at].enabled;
    if (edit == 4) std::swap(list[at], list.back());
    if (edit == 5) list.erase(list.begin() + static_cast<std::ptrdiff_t>(at));
    if (edit == 6) {
      history.apply(*layers[0]);
    } else {
      if (list == pipeline.steps()) continue;
      pipeline.set_steps(list);
      history.record();
    }
    trail.push_back(pipeline.all_steps());
    // Every other edit arrives while the last one's work is still under way.
    trail.size() % 2 == 0 ? expect_fresh() : pipeline.evaluate();
  }
  for (std::size_t i = trail.size() - 1; i-- > 0;) {
    history.undo();
    ASSERT_EQ(pipeline.all_steps(), trail[i]);
    if (i % 4 == 0) expect_fresh();
  }
  EXPECT_FALSE(history.can_undo());
  while (history.can_redo()) history.redo();
  EXPECT_EQ(pipeline.all_steps(), trail.back());
  expect_fresh();
}

TEST_P(StepsTest, MovingMKeepsTheScoreAndAFailedJobKeepsTheScene) {
  Pipeline pipeline(engine(), random_scan(3000, ScalarType::float32));
  pipeline.stack().work_in_background();
  pipeline.set_steps(steps({"class 1", "sor 8:2"}));
  pipeline.evaluate();
  EXPECT_EQ(pipeline.stack().done(), 1);
  const std::size_t loose = result_of(pipeline).count();
  pipeline.set_steps(steps({"class 1", "sor 8:0"}));
  const std::size_t strict = pipeline.wait_for_numbers().kept;
  EXPECT_EQ(pipeline.stack().done(), 2);
  EXPECT_LT(strict, loose);

  pipeline.set_steps(steps({"class 1", "sor 8:0", "hag", "range hag:0:1"}));
  EXPECT_THAT(error_of([&] { pipeline.finish(); }), HasSubstr("class 2"));
  EXPECT_FALSE(pipeline.steps()[2].enabled);
  EXPECT_EQ(result_of(pipeline).count(), strict);
}

}  // namespace
}  // namespace cloudsieve
