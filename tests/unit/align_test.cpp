#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include "core/rigid.hpp"
#include "pipeline/export.hpp"
#include "pipeline/reference.hpp"
#include "support/clouds.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Cloud = std::vector<Point>;

constexpr Point survey{652'000, 6'861'000, 300};

/// Rolling ground with a few mounds.
double ground(double x, double y) {
  const auto mound = [&](double at_x, double at_y, double radius) {
    return 0.7 * radius * std::exp(-(std::pow(x - at_x, 2) + std::pow(y - at_y, 2)) / (radius * radius));
  };
  return std::sin(0.21 * x + 0.1 * y) + 0.5 * std::cos(0.33 * y - 0.004 * x * x) + mound(3, 8, 3) + mound(-6, -9, 4) +
         mound(9, -4, 2) + mound(-15, 5, 3) + mound(20, 10, 4);
}

/// 40 by 40, from x = `west` on.
template <class Height>
Cloud scan(unsigned seed, std::size_t count, double west, double noise, Height height) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> unit;
  Cloud cloud(count);
  for (Point& point : cloud) {
    const double x = west + 40 * unit(random);
    const double y = 40 * unit(random) - 20;
    point = {x, y, height(x, y) + noise * std::sqrt(12.0) * (unit(random) - 0.5)};
  }
  return cloud;
}

Cloud moved(Cloud cloud, const Matrix& matrix) {
  for (Point& point : cloud) point = moved_by(matrix, point);
  return cloud;
}

Matrix shift(const Point& by) { return {{{1, 0, 0, by[0]}, {0, 1, 0, by[1]}, {0, 0, 1, by[2]}}}; }

Cloud triples(const Table& table, const std::string& prefix = "") {
  Cloud all(table.size);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Column& column = reference::column_named(table, prefix + "xyz"[axis]);
    for (std::size_t i = 0; i < table.size; ++i) all[i][axis] = column.value(i);
  }
  return all;
}

double farthest_apart(const Cloud& a, const Cloud& b) {
  double most = a.size() == b.size() ? 0 : HUGE_VAL;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) most = std::max(most, distance_between(a[i], b[i]));
  return most;
}

/// A cloud whose first step names another as its reference.
struct Fit {
  Fit(Engine& engine, const Table& table, const Table& fixed, Order order = Order::spatial)
      : pipeline(engine, table, {.order = order}) {
    Pipeline other(engine, fixed, {.order = order});
    const auto lent = std::make_shared<Reference>("cloud:1", "the reference");
    lent->take(other, identity);
    pipeline.cloud().references()->lend("cloud:1", lent);
  }

  Fit& run(std::vector<std::string> texts) {
    texts.insert(texts.begin(), "against cloud:1");
    pipeline.set_steps(steps(texts));
    pipeline.finish();
    return *this;
  }
  Findings findings() { return pipeline.stack().stages().back().findings(); }
  double found(std::string_view key) {
    const Findings all = findings();
    return std::get<double>(std::ranges::find(all.values, key, &Finding::key)->value);
  }
  Cloud points() { return triples(take_snapshot(pipeline).table); }
  std::uint64_t kept() { return pipeline.wait_for_numbers().kept; }

  Pipeline pipeline;
};

class Align : public InEachMode {
 protected:
  void SetUp() override {
    InEachMode::SetUp();
    if (!IsSkipped() && !HasFatalFailure()) engine_.emplace(GetParam(), Graphics::opengl);
  }
  Fit fit(const Cloud& cloud, const Cloud& fixed) { return {*engine_, table_of(cloud), table_of(fixed)}; }

  std::optional<Engine> engine_;
  const Matrix nudge_ = shift({0.3, -0.2, 0.25}) * rotation(2, 2) * rotation(0, 1);
};

TEST_P(Align, RecoversTurnsOf15DegreesWith60PercentOverlapAtSurveyCoordinates) {
  std::mt19937 random(16);
  std::normal_distribution<double> normal;
  for (unsigned trial = 0; trial < 8; ++trial) {
    const Point origin = trial % 2 == 0 ? survey : Point{};
    // Every other axis is upright, where the ground helps least.
    const double lean = trial % 4 < 2 ? 1 : 0.05;
    const Point axis{lean * normal(random), lean * normal(random), normal(random)};
    const double half_angle = (trial < 6 ? 15 : 5) * std::numbers::pi / 360;
    const Matrix off = rigid_motion({distance_between(axis, {}) / std::tan(half_angle), axis[0], axis[1], axis[2]},
                                    origin, moved_by(shift({normal(random), normal(random), normal(random)}), origin));
    const Cloud truth = moved(scan(trial, 12'000, -12, 0.005, ground), shift(origin));
    const Cloud fixed = moved(scan(100 + trial, 12'000, -28, 0.005, ground), shift(origin));
    Fit fitted = fit(moved(truth, off), fixed);
    EXPECT_LT(farthest_apart(fitted.run({"align 5"}).points(), truth), 0.005) << trial;
    EXPECT_NEAR(fitted.found("degrees"), trial < 6 ? 15 : 5, 0.01) << trial;
    EXPECT_THAT(fitted.findings().warnings, IsEmpty()) << trial;
  }
}

TEST_P(Align, IsExactForTheSamePointsAtSurveyCoordinates) {
  const Cloud local = scan(1, 10'000, -20, 0.02, ground);
  const Cloud truth = moved(local, shift(survey));
  Fit fitted = fit(moved(local, shift(survey) * nudge_), truth);
  EXPECT_LT(farthest_apart(fitted.run({"align 2"}).points(), truth), 1e-6);
  EXPECT_LT(fitted.found("rms"), 1e-6);
  EXPECT_EQ(fitted.found("overlap"), 1);
  EXPECT_EQ(fitted.found("converged"), 1);
}

TEST_P(Align, ReportsTheOverlapAndRmsThatBruteForceFinds) {
  const Cloud fixed = scan(2, 1500, -28, 0.01, ground);
  Fit fitted = fit(moved(scan(1, 1500, -12, 0.01, ground), nudge_), fixed);
  double within = 0;
  double squares = 0;
  for (const Point& point : fitted.run({"align 1.5"}).points()) {
    double least = HUGE_VAL;
    for (const Point& other : fixed) least = std::min(least, distance_between(point, other));
    within += least <= 1.5 ? 1 : 0;
    squares += least <= 1.5 ? least * least : 0;
  }
  // They are of a sample, which has all but a few of so small a cloud's points.
  EXPECT_NEAR(fitted.found("overlap"), within / 1500, 0.01);
  EXPECT_NEAR(fitted.found("rms"), std::sqrt(squares / within), 0.01);
}

TEST_P(Align, IsUnmovedByAHeapOfZeroRangePointsNearOrFar) {
  for (const Point& origin : {Point{0, 0, -1.5}, survey}) {
    const Cloud truth = moved(scan(1, 8000, -20, 0.005, ground), shift(origin));
    Cloud cloud = moved(scan(1, 8000, -20, 0.005, ground), shift(origin) * nudge_);
    Cloud fixed = moved(scan(2, 8000, -20, 0.005, ground), shift(origin));
    cloud.resize(100'000);
    fixed.resize(100'000);
    Fit fitted = fit(cloud, fixed);
    Cloud points = fitted.run({"align 2"}).points();
    points.resize(truth.size());
    EXPECT_LT(farthest_apart(points, truth), 0.003);
    EXPECT_GT(fitted.found("overlap"), 0.999);
  }
}

TEST_P(Align, IsUnmovedByGroundThatHasChanged) {
  const std::map<std::string, double (*)(double, double)> changes{
      {"a quarter has risen", [](double x, double y) { return x > 0 && y > 0 ? 0.3 : 0; }},
      {"a third has sunk", [](double x, double) { return x > 7 ? -0.3 : 0; }},
      {"a heap", [](double x, double y) { return std::max(1 - std::hypot(x - 8, y - 8) / 13, 0.0); }}};
  for (const auto& change : changes) {
    const Cloud truth =
        scan(1, 12'000, -20, 0.005, [&](double x, double y) { return ground(x, y) + change.second(x, y); });
    Fit fitted = fit(moved(truth, nudge_), scan(2, 12'000, -20, 0.005, ground));
    EXPECT_LT(farthest_apart(fitted.run({"align 2"}).points(), truth), 0.01) << change.first;
  }
}

TEST_P(Align, TakesMorePairsWhereGentleGroundHoldsItWeakly) {
  const auto gentle = [](double x, double y) { return 0.25 * ground(x, y); };
  const Cloud truth = scan(1, 60'000, -20, 0.005, gentle);
  Fit fitted = fit(moved(truth, nudge_), scan(2, 60'000, -20, 0.005, gentle));
  EXPECT_LT(farthest_apart(fitted.run({"align 2"}).points(), truth), 0.005);
  EXPECT_THAT(fitted.findings().warnings, IsEmpty());
}

TEST_P(Align, GivesTheSameBitsInAnyOrderAndOnTheCpu) {
  const Encoding grid{ScalarType::int32, 0.001, 0};
  Cloud cloud = moved(scan(1, 20'000, -12, 0.01, ground), nudge_);
  Cloud fixed = scan(2, 20'000, -28, 0.01, ground);
  Fit here(*engine_, table_of(cloud, grid), table_of(fixed, grid));
  std::ranges::reverse(cloud);
  std::ranges::shuffle(fixed, std::mt19937(3));
  Engine cpu(Backend::cpu, Graphics::none);
  Fit there(cpu, table_of(cloud, grid), table_of(fixed, grid), Order::file);
  EXPECT_EQ(here.run({"align 2"}).findings().moves, there.run({"align 2"}).findings().moves);
  EXPECT_EQ(here.found("rms"), there.found("rms"));
  EXPECT_EQ(here.found("overlap"), there.found("overlap"));
}

TEST_P(Align, SaysHowAPlaneAndARidgeCanSlideAndLeavesThoseWaysAlone) {
  const auto flat = [](double, double) { return 0.0; };
  for (const double noise : {0.0, 0.02}) {
    const Cloud plane = scan(1, 8000, -20, noise, flat);
    Fit fitted = fit(moved(plane, shift({0, 0, 0.4})), scan(2, 8000, -20, noise, flat));
    EXPECT_LT(farthest_apart(fitted.run({"align 1"}).points(), plane), 0.005);
    EXPECT_THAT(fitted.findings().warnings,
                ElementsAre(HasSubstr("do not fix its shift along x, shift along y, turn about z")));
    EXPECT_EQ(fitted.found("unfixed"), 3);
  }
  const auto ridges = [](double x, double) { return 2 * std::sin(0.4 * x); };
  Fit fitted = fit(moved(scan(1, 8000, -20, 0.01, ridges), nudge_), scan(2, 8000, -20, 0.01, ridges));
  EXPECT_THAT(fitted.run({"align 2"}).findings().warnings, ElementsAre(testing::EndsWith("fix its shift along y")));
}

TEST_P(Align, WarnsOfAFitThatItCannotFind) {
  const Cloud fixed = scan(2, 4000, -20, 0.005, ground);
  for (const double degrees : {90, 180}) {
    Fit fitted = fit(moved(scan(1, 4000, -20, 0.005, ground), rotation(2, degrees)), fixed);
    EXPECT_THAT(fitted.run({"align 1"}).findings().warnings, Contains(HasSubstr("has not converged"))) << degrees;
    EXPECT_EQ(fitted.found("converged"), 0);
  }
}

TEST_P(Align, LeavesWhatItCannotPairWhereItIs) {
  const Cloud fixed = scan(2, 2000, -20, 0, ground);
  const Cloud line{{0, 0, 1}, {1, 0, 1}, {2, 0, 1}, {3, 0, 1}};
  for (const Cloud& cloud :
       {moved(fixed, shift({0, 0, 20})), moved(fixed, shift(survey)), line, Cloud(5, Point{0, 0, 1})}) {
    Fit fitted = fit(cloud, fixed);
    EXPECT_EQ(fitted.run({"align 1"}).points(), cloud);
    EXPECT_THAT(fitted.findings().warnings, ElementsAre(HasSubstr("has not moved")));
  }
  EXPECT_THAT(fit(fixed, fixed).run({"range z:100:", "align 1"}).findings().warnings,
              ElementsAre(HasSubstr("has not moved")));
}

TEST_P(Align, FitsOnWhatTheStepsBeforeKeepAndCanMoveAllByThat) {
  // Most of it has risen, so a fit on all of it would follow that.
  const Cloud truth = scan(1, 16'000, -20, 0.002, [](double x, double y) { return ground(x, y) + (x > -5 ? 0.2 : 0); });
  Fit fitted = fit(moved(truth, nudge_), scan(2, 16'000, -20, 0.002, ground));
  EXPECT_LT(fitted.run({"range x::-7", "align 2"}).kept(), truth.size() / 2);
  const auto pose = fitted.findings().moves;
  EXPECT_LT(farthest_apart(fitted.run({"range x::-7", "align 2:whole"}).points(), truth), 0.02);
  EXPECT_EQ(fitted.kept(), truth.size());
  EXPECT_EQ(fitted.pipeline.moved(), pose);
  EXPECT_EQ(fitted.run({"range x::-7", "align 2:whole", "range x:-4:", "sor 4:100"}).kept(),
            std::ranges::count_if(truth, [&](const Point& point) { return moved_by(*pose * nudge_, point)[0] >= -4; }));
}

TEST_P(Align, TurnsNormalsWithThePoints) {
  const Cloud truth = scan(1, 3000, -20, 0, ground);
  Fit fitted = fit(moved(truth, nudge_), truth);
  Fit unmoved = fit(truth, truth);
  EXPECT_LT(farthest_apart(triples(take_snapshot(fitted.run({"normals 8", "align 2"}).pipeline).table, "n"),
                           triples(take_snapshot(unmoved.run({"normals 8"}).pipeline).table, "n")),
            1e-3);
}

TEST_P(Align, ShowsItsPoseWhileItWorksInTheBackground) {
  const Cloud truth = scan(1, 3000, -20, 0, ground);
  Fit fitted = fit(moved(truth, nudge_), truth);
  Stack& stack = fitted.pipeline.stack();
  stack.work_in_background();
  fitted.pipeline.set_steps(steps({"against cloud:1", "align 2"}));
  fitted.pipeline.evaluate();
  stack.wait({});
  const auto last_shown = stack.pose_so_far();
  fitted.pipeline.finish();
  EXPECT_EQ(last_shown, fitted.findings().moves);
  EXPECT_EQ(stack.pose_so_far(), std::nullopt);
}

RUN_IN_EACH_MODE(Align);

TEST(PickedPairs, GiveTheMotionBetweenThemAtSurveyCoordinates) {
  for (const double degrees : {0.0, 40.0, 180.0}) {
    const Matrix motion = shift(survey) * rotation(2, degrees) * rotation(0, degrees / 3);
    std::vector<PointPair> pairs;
    for (const Point& point : Cloud{{0, 0, 0}, {10, 1, 0}, {3, 8, 2}})
      pairs.push_back({point, moved_by(motion, point)});
    EXPECT_LT(distance_between(moved_by(fit_pairs(pairs).value(), {5, -20, 30}), moved_by(motion, {5, -20, 30})), 1e-7);
  }
}

TEST(PickedPairs, AreRefusedIfTooFewOrOnALine) {
  std::vector<PointPair> pairs{{{0, 0, 0}, {1, 0, 0}}, {{1, 1, 1}, {2, 1, 1}}};
  EXPECT_FALSE(fit_pairs(pairs));
  pairs.push_back({{3, 3, 3}, {4, 3, 3}});
  EXPECT_FALSE(fit_pairs(pairs));
}

}  // namespace
}  // namespace cloudsieve
