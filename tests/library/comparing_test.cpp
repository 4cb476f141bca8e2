#include <cmath>
#include <future>

#include "library/fixture.hpp"
#include "support/files.hpp"

namespace library_test {
namespace {

namespace steps = cs::steps;
using testing::DoubleNear;
using testing::Each;
using Position = std::array<double, 3>;

/// A level square of 20 by 20 points, at survey coordinates.
std::vector<Position> square(double height) {
  std::vector<Position> points;
  for (int x = 0; x < 20; ++x) {
    for (int y = 0; y < 20; ++y) points.push_back({5e5 + x, 4e6 + y, height});
  }
  return points;
}

cs::Points points_of(const std::vector<Position>& points) {
  return cs::Points::on_host(points.size()).interleaved(points[0].data(), sizeof(Position));
}

std::vector<double> distances(const cs::Cloud& cloud) { return cloud.values<double>("distance").download(); }

class Comparing : public OnEachBackend {
 protected:
  static cs::Cloud level(double height, cs::Backend backend = GetParam()) {
    return cs::Cloud(points_of(square(height)), backend);
  }

  cs::ScratchDir scratch_;
};
INSTANTIATE_TEST_SUITE_P(Backends, Comparing, backends, backend_name);

TEST_P(Comparing, DistancesAreToThePointsThatTheReferenceKeeps) {
  const std::vector<Particle> now = particles(700, 1);
  const std::vector<Particle> before = particles(900, 2);
  std::vector<double> expected(now.size(), HUGE_VAL);
  for (std::size_t i = 0; i < now.size(); ++i) {
    for (const Particle& other : before) {
      const double apart = std::hypot(0.0 + now[i].x - other.x, 0.0 + now[i].y - other.y, now[i].z - (other.z + 0.5));
      if (other.mass >= 1) expected[i] = std::min(expected[i], apart);
    }
  }
  for (const auto& [own, theirs] :
       {std::pair{GetParam(), GetParam()}, {GetParam(), cs::Backend::cpu}, {cs::Backend::cpu, GetParam()}}) {
    cs::Cloud reference(on_host(before), theirs);
    reference.set_steps({cs::range("mass", 1, HUGE_VAL), steps::translate({0, 0, 0.5})});
    cs::Cloud cloud(on_host(now), own);
    cloud.set_steps({steps::against(reference), steps::distance()});
    EXPECT_THAT(distances(cloud), testing::Pointwise(DoubleNear(1e-6), expected));
  }
}

TEST_P(Comparing, AStepKeepsThePointsAsTheyWereForAsLongAsAnyCopyOfIt) {
  cs::Cloud cloud = level(3);
  {
    cs::Cloud reference = level(1);
    cs::Step against = steps::against(reference);
    against.enabled = false;
    cloud.set_steps({against});
    reference.assign(points_of(square(2)));
  }
  std::vector<cs::Step> again = cloud.steps();
  cloud.set_steps({});
  again[0].enabled = true;
  cloud.set_steps({again[0], steps::distance(), steps::m3c2(2, 1.5, 5)});
  again.clear();
  EXPECT_THAT(distances(cloud), Each(2));

  // Drawing moves the cloud into a context.
  static_cast<void>(cs::render(cloud, {}, 16, 16));
  cloud.assign(points_of(square(0.25)));
  EXPECT_THAT(cloud.values<double>("m3c2").download(), Each(DoubleNear(-0.75, 1e-5)));
  EXPECT_THAT(std::get<double>(cloud.report()[2].findings.at("mean")), DoubleNear(-0.75, 1e-5));
}

TEST_P(Comparing, OneStepServesCloudsOnSeveralThreadsAndFilesToo) {
  const std::vector measuring{steps::against(level(1)), steps::distance()};
  const auto measure = [&, backend = GetParam()](double height) {
    cs::Cloud cloud = level(height, backend);
    cloud.set_steps(measuring);
    return distances(cloud);
  };
  auto high = std::async(std::launch::async, measure, 4);
  auto low = std::async(std::launch::async, measure, 0.5);
  EXPECT_THAT(high.get(), Each(3));
  EXPECT_THAT(low.get(), Each(0.5));

  cs::write(level(6), scratch_.path() / "in.ply");
  cs::filter(scratch_.path() / "in.ply", measuring, scratch_.path() / "out.ply", false, {GetParam()});
  EXPECT_THAT(distances(cs::read(scratch_.path() / "out.ply")), Each(5));
}

TEST_P(Comparing, ACloudIsAlignedOntoACloud) {
  std::vector<Position> hills;
  for (int x = 0; x < 70; ++x) {
    for (int y = 0; y < 70; ++y) hills.push_back({0.1 * x, 0.1 * y, 0.5 * std::sin(0.13 * x) * std::cos(0.17 * y)});
  }
  cs::Cloud cloud(points_of(hills), GetParam());
  const cs::Step original = steps::against(cloud);
  cloud.set_steps(
      {steps::rotate('z', 1), steps::translate({0.1, -0.05, 0.08}), original, steps::align(0.5), steps::distance()});
  EXPECT_THAT(distances(cloud), Each(DoubleNear(0, 1e-3)));
}

TEST_P(Comparing, ARecipeMovesWithItsReferenceAndCannotHoldACloud) {
  const auto first = scratch_.path() / "first";
  std::filesystem::create_directory(first);
  cs::write(level(1), first / "before.ply");
  cs::write_recipe({steps::against(first / "before.ply", {steps::translate({0, 0, 1})}), steps::distance()},
                   first / "recipe.json");
  std::filesystem::rename(first, scratch_.path() / "second");
  cs::Cloud cloud = level(6);
  cloud.set_steps(cs::read_recipe(scratch_.path() / "second" / "recipe.json"));
  EXPECT_THAT(distances(cloud), Each(4));

  EXPECT_THAT(refusal([&] { cs::write_recipe({steps::against(cloud)}, scratch_.path() / "a.json"); }),
              HasSubstr("only in memory"));
  EXPECT_THAT(refusal([&] { cloud.set_steps({steps::distance()}); }), HasSubstr("needs a reference"));
  EXPECT_THAT(distances(cloud), Each(4));
}

}  // namespace
}  // namespace library_test
