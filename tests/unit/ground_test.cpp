// The ground filter, on made-up terrain whose answers follow from its geometry, and on labelled surveys.

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "core/crs/systems.hpp"
#include "pipeline/export.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using enum ScalarType;
using Values = std::vector<double>;

/// Points, and for each the class that it should get: 2 or 1, or 0 if either will do.
struct Scene {
  std::vector<Point> points;
  Values truth;

  void add(const Point& point, int code) {
    points.push_back(point);
    truth.push_back(code);
  }

  /// Calls `at(x, y)` about once in every square of side `spacing`.
  static void scan(double width, double length, double spacing, const std::function<void(double, double)>& at) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> within(0, spacing);
    for (int row = 0; row < length / spacing; ++row) {
      for (int column = 0; column < width / spacing; ++column) {
        const double x = column * spacing + within(random);
        at(x, row * spacing + within(random));
      }
    }
  }

  [[nodiscard]] int mistakes(const Values& classes) const {
    int count = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) count += truth[i] != 0 && classes[i] != truth[i] ? 1 : 0;
    return count;
  }
};

bool is_within(double x, double y, std::array<double, 4> box) {
  return x > box[0] && y > box[1] && x < box[2] && y < box[3];
}

double hillside(double x, double y) { return 200 + 0.12 * x - 0.05 * y; }

/// A house, a car, a wood that lets some light through, and a pond that returns none. It lies across both axes.
Scene village() {
  Scene scene;
  std::mt19937 random(2);
  Scene::scan(90, 80, 0.8, [&](double x, double y) {
    x -= 40;
    y -= 30;
    const double z = hillside(x, y);
    if (is_within(x, y, {-30, -20, -10, -5})) return scene.add({x, y, hillside(-10, -20) + 5}, 1);
    if (is_within(x, y, {5, -15, 9.5, -13})) return scene.add({x, y, z + 1.5}, 1);
    if (is_within(x, y, {15, 10, 40, 40}) && random() % 4 != 0)
      return scene.add({x, y, z + 3 + static_cast<double>(random() % 12)}, 1);
    if (!is_within(x, y, {-30, 10, -5, 35})) scene.add({x, y, z}, 2);
  });
  return scene;
}

Values values_of(const Table& table, const std::string& field) {
  const Column& column = reference::column_named(table, field);
  Values values(column.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = column.value(i);
  return values;
}

class Ground : public InEachMode {
 protected:
  Table after(const Table& table, const std::vector<std::string>& texts = {"ground auto"}) {
    Pipeline pipeline(engine(), table);
    pipeline.set_steps(steps(texts));
    Table result = take_snapshot(pipeline, {.scores = true}).table;
    warnings_ = pipeline.stack().warnings();
    return result;
  }
  Values classes(const Table& table, const std::string& argument = "auto") {
    return values_of(after(table, {"ground " + argument}), "classification");
  }
  int mistakes(const Scene& scene, const std::string& argument = "auto") {
    return scene.mistakes(classes(table_of(scene.points), argument));
  }
  Engine& engine() { return engine_ ? *engine_ : engine_.emplace(GetParam(), Graphics::opengl); }

  std::vector<std::string> warnings_;

 private:
  std::optional<Engine> engine_;
};

TEST_P(Ground, FindsAHillsideUnderHousesAndTreesAndAroundAPond) {
  const Scene scene = village();
  for (const Encoding& encoding : {Encoding{int32, 0.001, 0}, Encoding{float32}, Encoding{float64}}) {
    const Table found = after(table_of(scene.points, encoding));
    EXPECT_EQ(scene.mistakes(values_of(found, "classification")), 0);
    const Values heights = values_of(found, "above_ground");
    // The surface is exact inside, and off by up to a quarter of a cell's rise at the edge of the data.
    for (std::size_t i = 0; i < heights.size(); ++i) {
      const auto& [x, y, z] = scene.points[i];
      ASSERT_NEAR(heights[i], z - hillside(x, y), 0.04) << x << ", " << y;
    }
  }
}

TEST_P(Ground, ServesFromDenseToSparseCellsAndWindows) {
  const Scene scene = village();
  for (const char* argument : {"cell=0.3", "cell=2", "window=70", "window=12,slope=0.2,height=0.1"})
    EXPECT_EQ(mistakes(scene, argument), 0) << argument;
}

TEST_P(Ground, KeepsAnEmbankmentAndATerraceButNotABridge) {
  Scene scene;
  Scene::scan(140, 110, 1.2, [&](double x, double y) {
    const double bank = std::clamp(0.6 * (13 - std::abs(y - 30)), 0.0, 5.0);
    if (x > 55 && x < 95) {
      // The bank is cut here, and only its road goes on. Where a bridge begins is a matter of taste.
      const bool is_deck = bank == 5;
      scene.add({x, y, is_deck ? 5.0 : 0.0}, !is_deck ? 2 : x > 63 && x < 87 ? 1 : 0);
    } else {
      scene.add({x, y, bank + (x < 45 && y > 65 ? 6 : 0)}, 2);
    }
  });
  EXPECT_LE(mistakes(scene), 10);
}

TEST_P(Ground, KeepsASteepHillWithItsTop) {
  Scene scene;
  Scene::scan(100, 100, 1, [&](double x, double y) {
    scene.add({x, y, 25 * std::exp(-((x - 50) * (x - 50) + (y - 50) * (y - 50)) / 600)}, 2);
  });
  EXPECT_EQ(mistakes(scene), 0);
}

TEST_P(Ground, KeepsASharpRidgeThatIsSteeperThanOneInOne) {
  Scene scene;
  Scene::scan(110, 60, 0.9, [&](double x, double y) { scene.add({x, y, -1.1 * std::abs(x - 55 + 0.2 * y)}, 2); });
  EXPECT_LE(mistakes(scene), scene.points.size() / 200);
}

TEST_P(Ground, KnowsAWarehouseThatIsWiderThanTheWindowFromAPlateau) {
  Scene scene;
  Scene::scan(260, 130, 1.5, [&](double x, double y) {
    if (is_within(x, y, {20, 20, 110, 100})) return scene.add({x, y, 8}, 1);
    scene.add({x, y, std::clamp(0.5 * (55 - std::hypot(x - 190, y - 65)), 0.0, 8.0)}, 2);
  });
  EXPECT_EQ(mistakes(scene), 0);
}

TEST_P(Ground, KeepsTheFewPointsThatReachAForestsFloor) {
  Scene scene;
  std::mt19937 random(5);
  Scene::scan(200, 200, 2, [&](double x, double y) {
    const bool is_floor = random() % 25 == 0;
    scene.add({x, y, 0.05 * x + (is_floor ? 0 : 8 + 0.01 * static_cast<double>(random() % 2000))}, is_floor ? 2 : 0);
  });
  EXPECT_LE(mistakes(scene), std::ranges::count(scene.truth, 2) / 50);
}

TEST_P(Ground, KnowsALowRoofByItsWalls) {
  Scene scene;
  Scene::scan(60, 60, 1, [&](double x, double y) {
    const bool is_roof = is_within(x, y, {20, 20, 36, 36});
    scene.add({x, y, is_roof ? 2.5 : 0.0}, is_roof ? 1 : 2);
  });
  // An opening alone would allow it 4.
  EXPECT_EQ(mistakes(scene, "slope=0.5"), 0);
}

TEST_P(Ground, IsNotPulledDownByLowOutliersAloneOrInAClump) {
  Scene scene = village();
  for (const double x : {-35.0, -2.0, 4.0, 10.0, 30.0}) scene.add({x, 0, hillside(x, 0) - 2 - std::abs(x)}, 1);
  Scene::scan(7, 7, 1, [&](double x, double y) { scene.add({x + 22, y - 20, 180 + std::sin(x * y)}, 1); });
  EXPECT_EQ(mistakes(scene), 0);
}

TEST_P(Ground, SeesThroughTheNoiseUnderDensePhotogrammetry) {
  Scene scene;
  std::mt19937 random(3);
  std::normal_distribution<double> noise(0, 0.02);
  Scene::scan(16, 16, 0.07, [&](double x, double y) {
    const double z = hillside(x, y) + noise(random);
    if (is_within(x, y, {5, 5, 9.5, 7})) return scene.add({x, y, z + 1.5}, 1);
    if (random() % 200 == 0) return scene.add({x, y, z - 1 - 0.1 * static_cast<double>(random() % 20)}, 1);
    scene.add({x, y, z}, 2);
  });
  // Only in the cells that the car's side runs through is there no sheet.
  EXPECT_LE(mistakes(scene), 10);
}

TEST_P(Ground, FindsTheRoadInOneSweepOfALidar) {
  Scene scene;
  constexpr double mounted = 1.8;
  for (int beam = 0; beam < 32; ++beam) {
    const double dip = std::tan(0.4 - 0.015 * beam);
    for (int step = 0; step < 600; ++step) {
      const double x = std::cos(step * 0.010472);
      const double y = std::sin(step * 0.010472);
      // Houses line the street, and a van stands ahead.
      double range = std::min(dip > 0 ? mounted / dip : HUGE_VAL, 9 / std::abs(y));
      if (x > 0 && 10 / x < range && std::abs(10 * y / x) < 1 && 10 / x * dip > -0.5) range = 10 / x;
      const double over = mounted - range * dip;
      if (range < 60) scene.add({range * x, range * y, -range * dip}, over < 0.01 ? 2 : over > 1 ? 1 : 0);
    }
  }
  EXPECT_LE(mistakes(scene), scene.points.size() / 200);
}

TEST_P(Ground, TakesMemoryOnlyWhereThereArePoints) {
  // The box of these has 10^13 cells, and that of the corridor alone 4 million.
  Scene scene;
  Scene::scan(2800, 8, 2, [&](double along, double across) {
    const bool is_pole = std::fmod(along, 50) < 2 && std::abs(across - 3) < 1;
    scene.add({500'000 + 0.7 * (along + across), 5'400'000 + 0.7 * (along - across), 0.01 * along + (is_pole ? 6 : 0)},
              is_pole ? 1 : 2);
  });
  scene.add({0, 0, 0}, 0);
  scene.add({-3e6, 2e6, 900}, 0);
  EXPECT_EQ(mistakes(scene), 0);
  EXPECT_THAT(warnings_, IsEmpty());

  scene.add({3e38, 3e38, 0}, 0);
  const Values found = classes(table_of(scene.points));
  EXPECT_EQ(scene.mistakes(found), 0);
  EXPECT_EQ(found.back(), 0);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("leaves out 1 of the points")));
}

TEST_P(Ground, ChangesOnlyItsOwnClassesAndIgnoresNoiseAndWithheldPoints) {
  for (const ScalarType type : {uint8, float32}) {
    // Three false floors, each of which would be the ground if it took part.
    std::vector<Point> points;
    Values before;
    Values withheld;
    Values expected;
    const auto add = [&](const Point& point, int code, int flag, int result) {
      points.push_back(point);
      before.push_back(code);
      withheld.push_back(flag);
      expected.push_back(result);
    };
    Scene::scan(20, 20, 1, [&](double x, double y) {
      for (const int code : {0, 1, 2}) add({x, y, 0}, code, 0, 2);
      for (const int code : {0, 1, 2}) add({x, y, 3}, code, 0, 1);
      add({x, y, 0}, 9, 0, 9);
      add({x, y, 3}, 6, 0, 6);
      add({x, y, -2}, 7, 0, 7);
      add({x, y, -4}, 18, 0, 18);
      add({x, y, -6}, 0, 1, 0);
    });
    Table table = table_of(points);
    add_column(table, {"Classification", {type}}, before);
    add_column(table, {"withheld", {uint8}}, withheld);
    const Table found = after(table);
    EXPECT_TRUE(values_of(found, "Classification") == expected);
    const Values heights = values_of(found, "above_ground");
    EXPECT_EQ(heights[7], 3);
    EXPECT_THAT(std::span(heights).subspan(8, 3), Each(testing::IsNan()));
  }
}

TEST_P(Ground, ConvertsItsDefaultsAndItsSlopesToTheCloudsUnits) {
  constexpr double foot = 0.3048;
  Scene scene = village();
  scene.add({0, 0, hillside(0, 0) + 0.55}, 2);
  scene.add({0, 1, hillside(0, 1) + 0.75}, 1);
  for (const auto& [system, z_unit] : {std::pair{"EPSG:2992", foot}, {"EPSG:2992+5703", 1.0}}) {
    std::vector<Point> points = scene.points;
    for (Point& point : points) point = {point[0] / foot, point[1] / foot, point[2] / z_unit};
    Table table = table_of(points);
    table.crs = parse_system(system);
    const Table found = after(table);
    EXPECT_EQ(scene.mistakes(values_of(found, "classification")), 0) << system;
    EXPECT_NEAR(values_of(found, "above_ground").back(), 0.75 / z_unit, 0.01);
    EXPECT_THAT(warnings_, IsEmpty());
  }
}

TEST_P(Ground, TakesTinyCloudsAndRefusesWhatItCannotGrid) {
  EXPECT_THAT(classes(table_of({{1, 2, 3}})), ElementsAre(2));
  EXPECT_THAT(classes(table_of({{1, 2, 3}, {1, 2, 3}, {1, 2, 9}})), ElementsAre(2, 2, 1));
  Table table = table_of({{1, 2, 3}});
  EXPECT_THAT(values_of(after(table, {"range z:5:", "ground auto"}), "classification"), Each(0));
  EXPECT_THAT(values_of(after(table, {"set classification=7", "ground auto"}), "classification"), ElementsAre(7));
  EXPECT_THAT(error_of([&] { classes(table, "cell=0.001"); }), HasSubstr("at most 1,000 cells"));
  EXPECT_THAT(error_of([] { step("ground slope=-1"); }), HasSubstr("slope must be at least 0"));
  table.crs = parse_system("EPSG:4326");
  EXPECT_THAT(error_of([&] { classes(table); }), HasSubstr("put --reproject before it"));
}

TEST_P(Ground, MovesItsHeightWithoutASearch) {
  Scene scene = village();
  Pipeline pipeline(engine(), table_of(scene.points));
  pipeline.set_steps({step("ground auto")});
  const auto selected = [&] { return pipeline.wait_for_numbers().steps[0].selected; };
  EXPECT_EQ(selected(), std::ranges::count(scene.truth, 2));
  const std::uint64_t stamp = pipeline.stack().stages()[0].slider()->stamp();
  pipeline.set_steps({step("ground height=100")});
  EXPECT_EQ(selected(), scene.points.size());
  EXPECT_EQ(pipeline.stack().stages()[0].slider()->stamp(), stamp);
}

/// Rough hills with shrubs and sheds, on which many calls are close.
std::vector<Point> rough_country(double width) {
  std::vector<Point> points;
  std::mt19937 random(4);
  std::normal_distribution<double> noise(0, 0.15);
  Scene::scan(width, 50, 1.1, [&](double x, double y) {
    const double cover = std::sin(x / 7) * std::sin(y / 5) > 0.6 ? 2.5 : random() % 5 == 0 ? 8 * noise(random) : 0;
    points.push_back({x, y, 9 * std::sin(x / 23) * std::cos(y / 17) + noise(random) + cover});
  });
  return points;
}

TEST_P(Ground, GivesTheSameBitsInAnyOrderAndOnEitherBackEnd) {
  std::vector<Point> points = rough_country(100);
  const Encoding grid{int32, 0.01, 0};
  const std::vector<std::string> texts{"ground auto", "hag-surface auto"};
  const Table found = after(table_of(points, grid), texts);

  std::ranges::reverse(points);
  Engine on_cpu(Backend::cpu, Graphics::none);
  Pipeline pipeline(on_cpu, table_of(points, grid));
  pipeline.set_steps(steps(texts));
  const Table reversed = take_snapshot(pipeline, {.scores = true}).table;
  for (const char* field : {"classification", "above_ground", "off_ground", "hag"}) {
    Values values = values_of(reversed, field);
    std::ranges::reverse(values);
    EXPECT_TRUE(values == values_of(found, field)) << field;
  }
}

TEST_P(Ground, DependsOnlyOnThePointsWithinItsReach) {
  const Reach reach = reach_of(step("ground cell=1,window=18"));
  ASSERT_EQ(reach.kind, Reach::Kind::radius);
  const Table table = table_of(rough_country(500));
  const Table whole = after(table);
  const Table part = after(table, {fmt::format("range x::{}", 150 + reach.size), "ground auto"});
  const Values x = values_of(table, "x");
  for (const auto& [field, tolerance] : {std::pair{"classification", 0.0}, {"above_ground", 0.005}}) {
    const Values expected = values_of(whole, field);
    const Values found = values_of(part, field);
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (x[i] >= 150) continue;
      ASSERT_NEAR(found[i], expected[i], tolerance) << field << " at " << x[i];
    }
  }
}

TEST_P(Ground, HeightsFromTheSurfaceFollowASlopeUnderARoof) {
  Scene scene = village();
  // Too far off for the surface, so it is measured from the nearest ground point.
  scene.add({5000, 0, 200}, 2);
  scene.add({9000, 0, 207}, 1);
  Table table = table_of(scene.points);
  add_column(table, {"classification", {uint8}}, scene.truth);
  const Values heights = values_of(after(table, {"hag-surface auto"}), "hag");
  for (std::size_t i = 0; i + 2 < heights.size(); ++i) {
    const auto& [x, y, z] = scene.points[i];
    ASSERT_NEAR(heights[i], z - hillside(x, y), 0.03) << x << ", " << y;
  }
  EXPECT_THAT(std::span(heights).last(2), ElementsAre(0, 7));
  EXPECT_THAT(error_of([&] { after(table, {"class 1", "hag-surface cell=2"}); }), HasSubstr("no point of class 2"));
}

RUN_IN_EACH_MODE(Ground);

}  // namespace
}  // namespace cloudsieve
