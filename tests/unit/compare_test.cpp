// --distance and --m3c2, against brute force in doubles and against py4dgeo's table.

#include <gmock/gmock.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <random>

#include "document/camera.hpp"
#include "formats/read.hpp"
#include "pipeline/export.hpp"
#include "pipeline/reference.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::NanSensitiveDoubleNear;
using testing::Pointwise;
using enum ScalarType;

const std::array<Encoding, 4> encodings{{{int32, 0.001, 5e5}, {int32, 0.0025, 499000.0007}, {float32}, {float64}}};

/// Rough, steep hills of 20 by 20, from a corner.
std::vector<Point> hills(std::size_t count, unsigned seed, const Point& corner) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> place(0, 20);
  std::normal_distribution<double> noise(0, 0.03);
  std::vector<Point> points(count);
  for (Point& point : points) {
    const double x = place(random);
    const double y = place(random);
    point = {corner[0] + x, corner[1] + y, corner[2] + 3 * std::sin(x / 3) + 0.4 * y + noise(random)};
  }
  return points;
}

std::vector<double> values_of(const Table& table, const std::string& field) {
  const Column& column = reference::column_named(table, field);
  std::vector<double> values(table.size);
  for (std::size_t i = 0; i < table.size; ++i) values[i] = column.value(i);
  return values;
}

std::vector<glm::dvec3> positions_of(const Table& table) {
  std::vector<glm::dvec3> points(table.size);
  for (std::size_t i = 0; i < table.size; ++i)
    points[i] = {table.columns[0].value(i), table.columns[1].value(i), table.columns[2].value(i)};
  return points;
}

double finding(const Findings& findings, const std::string& key) {
  const auto found = std::ranges::find(findings.values, key, &Finding::key);
  return found != findings.values.end() ? std::get<double>(found->value) : NAN;
}

struct Result {
  Snapshot snapshot;
  Findings findings;

  [[nodiscard]] std::vector<double> operator[](const std::string& field) const {
    return values_of(snapshot.table, field);
  }
};

void lend(Pipeline& pipeline, Engine& engine, const Table& table) {
  Pipeline other(engine, table);
  const auto copy = std::make_shared<Reference>("cloud:1");
  copy->take(other);
  pipeline.cloud().references()->lend(copy->text(), copy);
}

Result compare(Engine& engine, const Table& table, const Table& other, const std::string& text,
               Order order = Order::spatial) {
  Pipeline pipeline(engine, table, {.order = order});
  lend(pipeline, engine, other);
  pipeline.set_steps(steps({"against cloud:1", text}));
  Snapshot snapshot = take_snapshot(pipeline);
  return {std::move(snapshot), pipeline.stack().stages()[1].findings()};
}

std::vector<double> nearest_distances(const Table& table, const Table& other) {
  const std::vector<glm::dvec3> targets = positions_of(other);
  std::vector<double> distances;
  for (const glm::dvec3& from : positions_of(table)) {
    double least = HUGE_VAL;
    for (const glm::dvec3& to : targets) {
      const double x = to.x - from.x, y = to.y - from.y, z = to.z - from.z;
      least = std::min(least, x * x + y * y + z * z);
    }
    distances.push_back(std::sqrt(least));
  }
  return distances;
}

MATCHER(is_almost, "") { return std::abs(std::get<0>(arg) - std::get<1>(arg)) <= 5e-7 * std::get<1>(arg) + 1e-9; }

/// The change at one point and its level of detection, as the paper defines them.
std::array<double, 2> plain_m3c2(glm::dvec3 core, const std::array<std::vector<glm::dvec3>, 2>& clouds, double sphere,
                                 double radius, double reach) {
  glm::dvec3 sum(0);
  glm::dmat3 products(0);
  double count = 0;
  for (const glm::dvec3& point : clouds[0]) {
    if (glm::distance(point, core) > sphere) continue;
    sum += point - core;
    products += glm::outerProduct(point - core, point - core);
    ++count;
  }
  if (count < 3) return {NAN, NAN};
  // High powers of the inverse covariance leave its least eigenvector.
  glm::dmat3 power = glm::inverse(products - glm::outerProduct(sum, sum) / count + glm::dmat3(1e-12));
  for (int squaring = 0; squaring < 20; ++squaring) {
    power /= power[0][0] + power[1][1] + power[2][2];
    power = power * power;
  }
  const glm::dvec3 normal = glm::normalize(power[2]);
  std::array<double, 2> means{};
  double variance = 0;
  for (std::size_t i = 0; i < 2; ++i) {
    std::vector<double> heights;
    for (const glm::dvec3& point : clouds[i]) {
      const double height = glm::dot(point - core, normal);
      if (std::abs(height) <= reach && glm::length(point - core - height * normal) <= radius) heights.push_back(height);
    }
    if (heights.empty()) return {NAN, NAN};
    const auto n = static_cast<double>(heights.size());
    for (const double height : heights) means[i] += height / n;
    for (const double height : heights) variance += (height - means[i]) * (height - means[i]) / (n - 1) / n;
  }
  return {means[0] - means[1], 1.96 * std::sqrt(variance)};
}

class Compare : public InEachMode {};

TEST_P(Compare, DistanceIsThatToTheNearestPointWhateverTheTwoEncodings) {
  Engine engine(GetParam(), Graphics::opengl);
  for (const Encoding& own : encodings) {
    for (const Encoding& theirs : encodings) {
      const Table table = table_of(hills(301, 1, {500'000, 500'000, 500'000}), own);
      const Table other = table_of(hills(2500, 2, {500'008, 500'000, 500'000.1}), theirs);
      EXPECT_THAT(compare(engine, table, other, "distance")["distance"],
                  Pointwise(is_almost(), nearest_distances(table, other)));
    }
  }
}

TEST_P(Compare, DistanceIsRightFarAwayAndAmongHeaps) {
  Engine engine(GetParam(), Graphics::opengl);
  std::vector<Point> heaped = hills(1500, 2, {0, 0, 0});
  heaped.insert(heaped.end(), 1500, {3, 3, 9});
  const Table other = table_of(heaped, {int32, 0.001, 0});
  // The last lies beyond what the reference's integers can hold.
  for (const Point& corner : {Point{0, 0, 5}, Point{19, 19, 0}, Point{0, 0, 4000}, Point{-9e6, 3e6, 0}}) {
    const Table table = table_of(hills(300, 1, corner));
    EXPECT_THAT(compare(engine, table, other, "distance")["distance"],
                Pointwise(is_almost(), nearest_distances(table, other)));
  }
  // One stray leaves all the others in one cell of the curve.
  std::vector<Point> strayed = hills(300, 1, {0, 0, 0});
  strayed.push_back({1e9, 0, 0});
  EXPECT_THAT(compare(engine, table_of(strayed), other, "distance")["distance"],
              Pointwise(is_almost(), nearest_distances(table_of(strayed), other)));
  EXPECT_THAT(compare(engine, other, other, "distance")["distance"], Each(0));
  EXPECT_THAT(compare(engine, table_of({{3, 4, 12}}), table_of({{0, 0, 0}}), "distance")["distance"], ElementsAre(13));
}

TEST_P(Compare, FindingsSummariseThePointsThatReachTheStep) {
  Engine engine(GetParam(), Graphics::opengl);
  std::vector<Point> column;
  for (int height = 1; height <= 3000; ++height) column.push_back({0, 0, 1.0 * height});
  Pipeline pipeline(engine, table_of(column));
  lend(pipeline, engine, table_of({{0, 0, 0}}));
  pipeline.set_steps(steps({"range z::100", "against cloud:1", "distance"}));
  pipeline.finish();
  const Findings found = pipeline.stack().stages()[2].findings();
  for (const auto& [key, value] : std::map<std::string, double>{{"measured", 100},
                                                                {"mean", 50.5},
                                                                {"rms", std::sqrt(101 * 201 / 6.0)},
                                                                {"min", 1},
                                                                {"p5", 5},
                                                                {"median", 50},
                                                                {"p95", 95},
                                                                {"max", 100}})
    EXPECT_NEAR(finding(found, key), value, 1e-9) << key;
}

TEST_P(Compare, M3c2IsThatOfThePaper) {
  Engine engine(GetParam(), Graphics::opengl);
  for (const auto& [own, theirs] : {std::pair{0, 1}, {2, 3}, {3, 0}}) {
    const double start = own == 2 ? 0 : 500'000;
    std::vector<Point> points = hills(1500, 1, {start, start, start});
    points.insert(points.end(), 700, points[0]);
    const Table table = table_of(points, encodings[own]);
    const Table other = table_of(hills(1800, 2, {start, start + 6, start + 2}), encodings[theirs]);
    const Result result = compare(engine, table, other, "m3c2 1.7:1.1:4");
    const std::array clouds{positions_of(table), positions_of(other)};
    const std::array found{result["m3c2"], result["m3c2_lod"]};
    for (std::size_t i = 0; i < 150; ++i) {
      const auto [change, level] = plain_m3c2(clouds[0][i], clouds, 1.7, 1.1, 4);
      EXPECT_THAT(found[0][i], NanSensitiveDoubleNear(change, 1e-4)) << own << ": point " << i;
      EXPECT_THAT(found[1][i], NanSensitiveDoubleNear(level, 1e-4)) << own << ": point " << i;
    }
  }
}

TEST_P(Compare, M3c2MeasuresAWallAlongItsNormalWithALongCylinder) {
  Engine engine(GetParam(), Graphics::opengl);
  // The wall leans, with the normal (0.96, 0, 0.28), and the sums of so many points pass 32 bits.
  const auto wall = [](double out) {
    std::vector<Point> points;
    for (int i = 0; i < 2500; ++i) {
      const double up = std::floor(i / 50.0) * 0.01;
      points.push_back({0.96 * out - 0.28 * up, i % 50 * 0.01, 0.28 * out + 0.96 * up});
    }
    return table_of(points);
  };
  const Result result = compare(engine, wall(0), wall(7.25), "m3c2 0.3:0.3:1e6");
  EXPECT_THAT(result["m3c2"], Each(testing::DoubleNear(-7.25, 1e-4)));
  EXPECT_THAT(result["m3c2_lod"], Each(testing::DoubleNear(0, 1e-5)));
}

TEST_P(Compare, ResultsAreTheSameInAnyOrderAndOnAnyDevice) {
  Engine engine(GetParam(), Graphics::opengl);
  Engine cpu(Backend::cpu, Graphics::none);
  std::vector<Point> points = hills(20'000, 1, {0, 0, 0});
  std::vector<Point> others = hills(20'000, 2, {0, 3, 1.3});
  const Table table = table_of(points, {int32, 0.001, 0});
  const Table other = table_of(others, {float32});
  std::ranges::reverse(points);
  std::ranges::reverse(others);
  for (const auto& [text, field] : {std::pair{"distance", "distance"}, {"m3c2 0.5:0.3:2", "m3c2_lod"}}) {
    const Result here = compare(engine, table, other, text);
    const Result there =
        compare(cpu, table_of(points, {int32, 0.001, 0}), table_of(others, {float32}), text, Order::file);
    std::vector<double> expected = there[field];
    std::ranges::reverse(expected);
    EXPECT_THAT(here[field], Pointwise(NanSensitiveDoubleNear(0), expected));
    EXPECT_EQ(finding(here.findings, "rms"), finding(there.findings, "rms"));
  }
}

TEST_P(Compare, AReferenceFollowsItsCloudsToTheOtherDevice) {
  Engine engine(GetParam(), Graphics::opengl);
  Engine cpu(Backend::cpu, Graphics::none);
  const Table table = table_of(hills(300, 1, {0, 0, 0}));
  const Table other = table_of(hills(500, 2, {0, 0, 1}), {int32, 0.001, 0});
  Pipeline first(engine, table);
  lend(first, cpu, other);
  Pipeline second(cpu, table);
  second.cloud().share_references(first.cloud().references());
  for (Pipeline* pipeline : {&first, &second}) {
    pipeline->set_steps(steps({"against cloud:1", "distance"}));
    EXPECT_THAT(values_of(take_snapshot(*pipeline).table, "distance"),
                Pointwise(is_almost(), nearest_distances(table, other)));
  }
}

TEST_P(Compare, SignificantOnlyKeepsWhatExceedsItsLevelAndStartsNoSearch) {
  Engine engine(GetParam(), Graphics::opengl);
  std::vector<Point> raised = hills(4000, 1, {0, 0, 0});
  for (Point& point : raised) point[2] += point[1] > 12 ? 0.5 : 0;
  Pipeline pipeline(engine, table_of(raised));
  lend(pipeline, engine, table_of(hills(4000, 2, {0, 0, 0})));
  pipeline.stack().work_in_background();
  pipeline.set_steps(steps({"against cloud:1", "m3c2 1.5:1:3"}));
  const Table all = take_snapshot(pipeline).table;
  const std::array columns{values_of(all, "m3c2"), values_of(all, "m3c2_lod")};
  std::vector<bool> expected(all.size);
  for (std::size_t i = 0; i < all.size; ++i) expected[i] = std::abs(columns[0][i]) > columns[1][i];
  EXPECT_NEAR(std::ranges::count(expected, true), 0.45 * 4000, 300);

  pipeline.set_steps(steps({"against cloud:1", "m3c2 1.5:1:3:significant"}));
  EXPECT_EQ(pipeline.wait_for_numbers().kept, std::ranges::count(expected, true));
  EXPECT_FALSE(pipeline.stack().progress());
  EXPECT_EQ(unpacked(take_snapshot(pipeline).kept, all.size), expected);
  EXPECT_EQ(finding(pipeline.stack().stages()[1].findings(), "significant"), std::ranges::count(expected, true));

  pipeline.set_colouring("m3c2");
  const auto [low, high] = pipeline.wait_for_numbers().colour_range;
  EXPECT_EQ(low, -high);
  EXPECT_NEAR(high, 0.5, 0.15);
}

TEST_P(Compare, WhatCannotBeMeasuredIsNaNAndSaysSo) {
  Engine engine(GetParam(), Graphics::opengl);
  const Table table = table_of(hills(500, 1, {0, 0, 0}));
  const Result empty = compare(engine, table, table_of({{NAN, 0, 0}}), "distance");
  EXPECT_THAT(empty["distance"], Each(IsNan()));
  EXPECT_THAT(empty.findings.warnings, ElementsAre(HasSubstr("keeps no point")));

  std::vector<Point> line(100);
  for (int i = 0; i < 100; ++i) line[i] = {0.1 * i, 0.07 * i, 0.03 * i};
  for (const Result& result : {compare(engine, table, table_of(hills(500, 2, {1e5, 0, 0})), "m3c2 3:2:5"),
                               compare(engine, table_of(line), table, "m3c2 3:2:5")}) {
    EXPECT_THAT(result["m3c2"], Each(IsNan()));
    EXPECT_THAT(result.findings.warnings, ElementsAre(HasSubstr("measured no point")));
  }
}

RUN_IN_EACH_MODE(Compare);

class CompareCorpus : public InEachMode {};

TEST_P(CompareCorpus, AgreesWithPy4dgeoAndScipy) {
  const std::filesystem::path folder = corpus_dir() / "epochs";
  if (!exists(folder)) GTEST_SKIP() << "no corpus";
  const Table expected = read_cloud({{folder / "autzen-bmx-py4dgeo.csv"}});
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, read_cloud({{folder / "autzen-bmx-2010.las"}}));
  pipeline.set_steps({parse_step("against", (folder / "autzen-bmx-2023.las").string()), step("distance"),
                      step("m3c2 3:2:5.5"), step("set opposite=-m3c2")});
  const Table found = take_snapshot(pipeline).table;
  ASSERT_EQ(found.size, 829);
  // The table has five decimals.
  const auto near = NanSensitiveDoubleNear(2e-5);
  EXPECT_THAT(values_of(found, "distance"), Pointwise(near, values_of(expected, "c2c")));
  EXPECT_THAT(values_of(found, "opposite"), Pointwise(near, values_of(expected, "m3c2")));
  EXPECT_THAT(values_of(found, "m3c2_lod"), Pointwise(near, values_of(expected, "lod95")));
}

RUN_IN_EACH_MODE(CompareCorpus);

}  // namespace
}  // namespace cloudsieve
