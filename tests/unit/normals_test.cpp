#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "pipeline/export.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::IsNan;
using enum ScalarType;

double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Point minus(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

std::vector<Point> triples(const Table& table, const std::string& prefix) {
  std::vector<Point> all(table.size);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Column& column = reference::column_named(table, prefix + "xyz"[axis]);
    for (std::size_t i = 0; i < table.size; ++i) all[i][axis] = column.value(i);
  }
  return all;
}

std::vector<Point> normals_on(Engine& engine, const Table& table, const std::string& argument,
                              Order order = Order::spatial) {
  Pipeline pipeline(engine, table, {.order = order});
  pipeline.set_steps({step("normals " + argument)});
  return triples(take_snapshot(pipeline).table, "n");
}

/// The adjugate of a covariance has the same eigenvectors in the opposite order, so its high powers leave the least.
Point brute_force_normal(std::vector<Point> points, const Point& from, int k) {
  const auto rank = [&](const Point& p) { return std::tuple(dot(minus(p, from), minus(p, from)), p[2], p[1], p[0]); };
  std::ranges::partial_sort(points, points.begin() + k + 1, {}, rank);
  points.resize(k + 1);
  Point mean{};
  for (Point& point : points) {
    point = minus(point, from);
    for (std::size_t i = 0; i < 3; ++i) mean[i] += point[i] / (k + 1);
  }
  std::array<Point, 3> m{};
  for (const Point& point : points) {
    for (std::size_t i = 0; i < 9; ++i) m[i / 3][i % 3] += minus(point, mean)[i / 3] * minus(point, mean)[i % 3];
  }
  m = {cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])};
  for (int squaring = 0; squaring < 30; ++squaring) {
    const std::array<Point, 3> old = m;
    const double trace = m[0][0] + m[1][1] + m[2][2];
    for (std::size_t i = 0; i < 9; ++i) m[i / 3][i % 3] = dot(old[i / 3], old[i % 3]) / (trace * trace);
  }
  const Point row = std::ranges::max(m, {}, [](const Point& p) { return dot(p, p); });
  const double length = std::sqrt(dot(row, row));
  return {row[0] / length, row[1] / length, row[2] / length};
}

/// Rough hills far from the origin, with strays high above them.
std::vector<Point> hills(std::size_t count, double east) {
  std::mt19937 random(count);
  std::uniform_real_distribution<double> spread(0, 1);
  std::vector<Point> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double x = 3 * spread(random);
    const double y = 3 * spread(random);
    points[i] = {east + x, y, std::sin(2 * x) * std::cos(y) + 0.05 * spread(random) + (i % 400 == 9 ? 0.2 * i : 0)};
  }
  return points;
}

class NormalsTest : public InEachMode {
 protected:
  std::vector<Point> normals(const Table& table, const std::string& argument) {
    if (!engine_) engine_.emplace(GetParam(), Graphics::opengl);
    return normals_on(*engine_, table, argument);
  }

 private:
  std::optional<Engine> engine_;
};
RUN_IN_EACH_MODE(NormalsTest);

TEST_P(NormalsTest, MatchBruteForceAndFaceUpward) {
  for (const auto& [table, k] : {std::pair{table_of(hills(900, 512'000), {int32, 0.01, 0}), 16},
                                 {table_of(hills(901, 0), {float32}), 5},
                                 {table_of(hills(600, 512'000)), 40}}) {
    const std::vector<Point> points = triples(table, "");
    const std::vector<Point> found = normals(table, std::to_string(k));
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Point error = cross(found[i], brute_force_normal(points, points[i], k));
      ASSERT_LT(std::sqrt(dot(error, error)), 1e-4) << "K " << k << ", point " << i;
      ASSERT_NEAR(dot(found[i], found[i]), 1, 1e-5);
      ASSERT_GE(found[i][2], 0);
    }
  }
}

TEST_P(NormalsTest, FaceAViewpoint) {
  // An even spiral over a unit sphere, seen from its centre.
  std::vector<Point> sphere(4000);
  for (std::size_t i = 0; i < sphere.size(); ++i) {
    const double z = (i + 0.5) / 2000 - 1;
    const double turn = 2 * std::numbers::pi * std::numbers::phi * i;
    sphere[i] = {10 + std::sqrt(1 - z * z) * std::cos(turn), 20 + std::sqrt(1 - z * z) * std::sin(turn), 30 + z};
  }
  const std::vector<Point> found = normals(table_of(sphere), "12:10,20,30");
  for (std::size_t i = 0; i < sphere.size(); ++i) ASSERT_GT(dot(found[i], minus({10, 20, 30}, sphere[i])), 0.999);
}

TEST_P(NormalsTest, AreNanWhereThereIsNoPlane) {
  std::vector<Point> line(100);
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = {512'000 + 0.03 * i, 0.07 * i, -0.01 * i};
  for (const std::vector<Point>& points :
       {line, {{1, 2, 3}}, {{1, 2, 3}, {4, 5, 7}}, std::vector<Point>(50, {1, 2, 3})})
    EXPECT_THAT(normals(table_of(points, {int32, 0.01, 0}), "8"), Each(Each(IsNan())));
  EXPECT_THAT(normals(table_of({{0, 0, 0}, {0, 1, 0}, {0, 0, 1}}), "8"), Each(Point{1, 0, 0}));
  EXPECT_THAT(error_of([] { step("normals 1"); }), HasSubstr("K must be"));
}

TEST_P(NormalsTest, HaveTheSameBitsInAnyOrderAndOnTheCpu) {
  // The coarse grid makes many neighbours equally near.
  std::vector<Point> points = hills(20'000, 0);
  const Encoding grid{int32, 0.02, 0};
  const std::vector<Point> found = normals(table_of(points, grid), "16");
  std::ranges::reverse(points);
  Engine cpu(Backend::cpu, Graphics::none);
  std::vector<Point> reversed = normals_on(cpu, table_of(points, grid), "16", Order::file);
  std::ranges::reverse(reversed);
  EXPECT_TRUE(found == reversed);
}

}  // namespace
}  // namespace cloudsieve
