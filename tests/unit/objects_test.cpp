// --plane, --shape and --cluster, against brute force and geometry.

#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <numeric>
#include <random>

#include "document/camera.hpp"
#include "pipeline/export.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "support/street.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::Pointwise;
using enum ScalarType;

std::vector<Point> positions_of(const Table& table) {
  std::vector<Point> points(table.size);
  for (std::size_t i = 0; i < table.size; ++i)
    points[i] = {table.columns[0].value(i), table.columns[1].value(i), table.columns[2].value(i)};
  return points;
}

double apart(const Point& a, const Point& b) { return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

/// Appends points that fill a box evenly.
void scatter(std::vector<Point>& points, std::size_t count, const Point& corner, const Point& sides) {
  std::mt19937 random(count + points.size());
  std::uniform_real_distribution<double> share(0, 1);
  for (std::size_t i = 0; i < count; ++i) {
    Point& point = points.emplace_back(corner);
    for (std::size_t axis = 0; axis < 3; ++axis) point[axis] += sides[axis] * share(random);
  }
}

std::vector<Point> scattered(std::size_t count, const Point& corner, const Point& sides) {
  std::vector<Point> points;
  scatter(points, count, corner, sides);
  return points;
}

/// What the steps made.
struct Made {
  Snapshot snapshot;
  Findings findings;  ///< Of the last.

  [[nodiscard]] std::vector<bool> kept() const { return unpacked(snapshot.kept, snapshot.table.size); }
  [[nodiscard]] std::vector<double> operator[](const std::string& field) const {
    const Column& column = reference::column_named(snapshot.table, field);
    std::vector<double> values(column.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = column.value(i);
    return values;
  }
  [[nodiscard]] std::vector<double> plane() const { return std::get<std::vector<double>>(findings.values.at(0).value); }
  [[nodiscard]] double clusters() const { return std::get<double>(findings.values.at(0).value); }
};

Made made_by(Pipeline& pipeline, const std::vector<std::string>& texts) {
  pipeline.set_steps(steps(texts));
  Snapshot snapshot = take_snapshot(pipeline, {.scores = true});
  return {std::move(snapshot), pipeline.stack().stages().back().findings()};
}

Made made_on_cpu(const Table& table, const std::vector<std::string>& texts) {
  Engine cpu(Backend::cpu, Graphics::none);
  Pipeline pipeline(cpu, table, {.order = Order::file});
  return made_by(pipeline, texts);
}

class Objects : public InEachMode {
 protected:
  Engine& engine() { return engine_ ? *engine_ : engine_.emplace(GetParam(), Graphics::opengl); }
  Made made(const Table& table, const std::vector<std::string>& texts) {
    Pipeline pipeline(engine(), table);
    return made_by(pipeline, texts);
  }

 private:
  std::optional<Engine> engine_;
};
RUN_IN_EACH_MODE(Objects);

/// By flooding from each point that is in no group yet. -1 for the points of the groups that are not kept.
std::vector<double> flooded(const std::vector<Point>& points, double radius, std::size_t least, std::size_t most) {
  std::vector<std::vector<std::size_t>> groups;
  std::vector<std::size_t> dry(points.size());
  std::iota(dry.begin(), dry.end(), 0);
  while (!dry.empty()) {
    std::vector<std::size_t>& group = groups.emplace_back(1, dry.front());
    dry.erase(dry.begin());
    for (std::size_t next = 0; next < group.size(); ++next) {
      std::erase_if(dry, [&](std::size_t other) {
        if (apart(points[group[next]], points[other]) > radius) return false;
        group.push_back(other);
        return true;
      });
    }
  }
  std::erase_if(groups, [&](const auto& group) { return group.size() < least || group.size() > most; });
  std::ranges::stable_sort(groups, std::greater{}, &std::vector<std::size_t>::size);
  std::vector<double> numbers(points.size(), -1);
  for (std::size_t number = 0; number < groups.size(); ++number) {
    for (const std::size_t point : groups[number]) numbers[point] = static_cast<double>(number);
  }
  return numbers;
}

void expect_clusters(const Made& made, const std::vector<double>& expected) {
  EXPECT_EQ(made["cluster"], expected);
  EXPECT_EQ(made.clusters(), std::ranges::max(expected) + 1);
  std::vector<bool> kept(expected.size());
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = expected[i] >= 0;
  EXPECT_EQ(made.kept(), kept);
}

TEST_P(Objects, ClustersMatchFloodingOnAwkwardClouds) {
  const Point utm{5403000, 5403000, 5403000};
  std::vector<Point> blobs = scattered(600, {}, {1, 1, 1});
  scatter(blobs, 300, {0.5, 0.5, 0.5}, {0.01, 0.01, 0.01});
  scatter(blobs, 300, {0.5, 0.5, 0.605}, {0.01, 0.01, 0.01});
  scatter(blobs, 100, {2, 2, 2}, {});
  std::vector<Point> strays = scattered(900, {}, {1, 1, 1});
  strays.insert(strays.end(), {{3e38, 3e38, 3e38}, {0, 0, -3e38}, {1e9, 0, 0}, {1e9, 0, 0}});
  for (const auto& [table, radius] :
       {std::pair{table_of(scattered(1200, {}, {1, 1, 1}), {float32}), 0.08},
        {table_of(scattered(1200, utm, {9, 9, 0})), 0.3},
        {table_of(scattered(1200, utm, {0.25, 0.25, 0.25}), {int32, 0.01, utm[0]}), 0.0201},
        {table_of(blobs, {float32}), 0.0955},
        {table_of(blobs), 0.0949},
        {table_of(strays, {float32}), 0.09},
        {table_of(scattered(500, {}, {1e-25, 1e-25, 1e-25}), {float32}), 1e-26},
        {table_of({{1, 2, 3}}), 1.0}}) {
    SCOPED_TRACE(radius);
    expect_clusters(made(table, {fmt::format("cluster {}:1", radius)}), flooded(positions_of(table), radius, 1, ~0U));
  }
}

TEST_P(Objects, ClustersFollowTheirLimitsAndTheStepsBefore) {
  const std::vector<Point> points = scattered(1200, {}, {1, 1, 1});
  Pipeline pipeline(engine(), table_of(points));
  for (const auto& [least, most] : {std::pair{1, 1}, {3, 9}, {5, 5000}, {2000, 5000}})
    expect_clusters(made_by(pipeline, {fmt::format("cluster 0.075:{}:{}", least, most)}),
                    flooded(points, 0.075, least, most));

  // The point in the middle is the only bridge.
  const Table bridge = table_of({{0, 0, 0}, {1, 0, 0}, {2, 0, 0.1}, {3, 0, 0}, {4, 0, 0}, {5, 0, 0}});
  expect_clusters(made(bridge, {"cluster 1.5:1"}), {0, 0, 0, 0, 0, 0});
  expect_clusters(made(bridge, {"range z::0", "cluster 1.5:1"}), {1, 1, -1, 0, 0, 0});
  expect_clusters(made(bridge, {"range z:7:", "cluster 1.5:1"}), std::vector<double>(6, -1));
}

TEST_P(Objects, PointsExactlyTheRadiusApartAreJoined) {
  std::vector<Point> row(40);
  for (std::size_t i = 0; i < row.size(); ++i) row[i] = {512'000.01 + 0.3 * i, 5'403'000.07 + 0.4 * i, 0};
  const Table table = table_of(row, {int32, 0.01, 0});
  EXPECT_EQ(made(table, {"cluster 0.5:1"}).clusters(), 1);
  EXPECT_EQ(made(table, {"cluster 0.4999:1"}).clusters(), 40);
}

// Were the time quadratic, this would not end.
TEST_P(Objects, AMillionDuplicatesAndDenseBlobsAreClustered) {
  std::vector<Point> points(1'000'000, {5, 5, 5});
  scatter(points, 200'000, {}, {0.9, 0.9, 0.9});
  scatter(points, 100'000, {1.91, 0, 0}, {0.9, 0.9, 0.9});
  // A shell just out of the duplicates' reach, whose boxes in the index are within it.
  for (const Point& way : scattered(90'000, {-1, -1, -1}, {2, 2, 2})) {
    const double gain = 1.0001 / apart(way, {});
    points.push_back({5 + gain * way[0], 5 + gain * way[1], 5 + gain * way[2]});
  }
  const std::vector<double> numbers = made(table_of(points, {float32}), {"cluster 1:1"})["cluster"];
  EXPECT_TRUE(std::ranges::is_sorted(numbers));
  EXPECT_EQ(std::ranges::count(numbers, 0), 1'000'000);
  EXPECT_EQ(std::ranges::count(numbers, 1), 200'000);
  EXPECT_EQ(std::ranges::count(numbers, 2), 100'000);
  EXPECT_EQ(std::ranges::count(numbers, 3), 90'000);
}

TEST_P(Objects, ThePlaneIsTheOneThatHoldsTheMostWithinTheTilt) {
  const Point site{512'000, 5'403'000, 200};
  // A floor that rises by 1 in 10, a wall with more points, and clutter.
  std::vector<Point> points = scattered(3000, site, {20, 20, 0.02});
  for (Point& point : points) point[2] += 0.1 * (point[0] - site[0]) - 0.01;
  scatter(points, 5000, {site[0], site[1] + 20.49, site[2] + 3}, {20, 0.02, 10});
  scatter(points, 4000, {site[0], site[1], site[2] + 3}, {20, 20, 10});
  for (const Table& table : {table_of(points), table_of(points, {int32, 0.005, 0})}) {
    const auto expect_plane = [&](const std::string& text, glm::dvec3 normal, std::size_t first, std::size_t last) {
      const Made found = made(table, {text});
      const std::vector<double> plane = found.plane();
      EXPECT_NEAR(std::hypot(plane[0], plane[1], plane[2]), 1, 1e-12);
      EXPECT_LT(glm::length(glm::cross({plane[0], plane[1], plane[2]}, glm::normalize(normal))), 2e-4);
      const std::vector<bool> kept = found.kept();
      const std::vector<double> distances = found["plane_distance"];
      const std::vector<Point> stored = positions_of(table);
      for (std::size_t i = 0; i < stored.size(); ++i) {
        const auto [x, y, z] = stored[i];
        ASSERT_NEAR(distances[i], std::abs(plane[0] * x + plane[1] * y + plane[2] * z + plane[3]), 2e-6);
        ASSERT_EQ(kept[i], i >= first && i < last) << "point " << i;
      }
    };
    expect_plane("plane 0.05", {0, 1, 0}, 3000, 8000);
    expect_plane("plane 0.05:10", {-0.1, 0, 1}, 0, 3000);
    EXPECT_GE(made(table, {"plane 0.05:2"}).plane()[2], std::cos(glm::radians(2.0)) - 1e-12);
    EXPECT_THAT(made(table, {"plane 0.05:0"}).plane(), ElementsAre(0, 0, 1, testing::_));
  }
}

TEST_P(Objects, PointsOnALineHaveNoPlane) {
  std::vector<Point> line(100);
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = {1.0 * i, 2.0 * i, 3.0 * i};
  for (const std::vector<Point>& points : {line, {{1, 2, 3}, {4, 5, 7}}, std::vector<Point>(50, {1, 2, 3})}) {
    const Made found = made(table_of(points), {"plane 0.1"});
    EXPECT_THAT(found.kept(), Each(false));
    EXPECT_THAT(found.findings.warnings, ElementsAre(HasSubstr("found no plane")));
  }
  EXPECT_THAT(made(table_of({{0, 0, 1}, {1, 0, 1}, {0, 1, 1}}), {"plane 0.1"}).plane(),
              Pointwise(DoubleNear(1e-5), {0, 0, 1, -1}));
}

TEST_P(Objects, AreTheSameInAnyOrderAndOnTheCpu) {
  std::vector<Point> points = street::scan(300);
  const std::vector<std::string> texts{"shape 12", "plane 0.012:15"};
  const Made found = made(table_of(points, {float32}), texts);
  const std::vector<std::string> clustering{"cluster 0.3:3"};
  EXPECT_EQ(made(table_of(points, {float32}), clustering)["cluster"],
            made_on_cpu(table_of(points, {float32}), clustering)["cluster"]);
  std::ranges::reverse(points);
  const Made reversed = made_on_cpu(table_of(points, {float32}), texts);
  EXPECT_EQ(found.plane(), reversed.plane());
  for (const char* field : {"plane_distance", "linearity", "planarity", "curvature", "verticality"}) {
    std::vector<double> values = reversed[field];
    std::ranges::reverse(values);
    EXPECT_TRUE(found[field] == values) << field;
  }
}

/// Linearity, planarity, curvature and verticality, by the closed form of a symmetric matrix's eigenvalues.
std::array<double, 4> brute_force_shape(std::vector<Point> points, const Point& from, int k) {
  std::ranges::partial_sort(points, points.begin() + k + 1, {}, [&](const Point& point) { return apart(point, from); });
  points.resize(k + 1);
  glm::dvec3 mean(0);
  for (const Point& point : points) mean += (vector_of(point) - vector_of(from)) / (k + 1.0);
  glm::dmat3 covariance(0);
  for (const Point& point : points) {
    const glm::dvec3 offset = vector_of(point) - vector_of(from) - mean;
    covariance += glm::outerProduct(offset, offset);
  }
  const double third = (covariance[0][0] + covariance[1][1] + covariance[2][2]) / 3;
  const glm::dmat3 rest = covariance - glm::dmat3(third);
  const double spread = std::sqrt((dot(rest[0], rest[0]) + dot(rest[1], rest[1]) + dot(rest[2], rest[2])) / 6);
  const double angle = std::acos(std::clamp(glm::determinant(rest / spread) / 2, -1.0, 1.0)) / 3;
  const double first = third + 2 * spread * std::cos(angle);
  const double last = third + 2 * spread * std::cos(angle + glm::radians(120.0));
  const double second = 3 * third - first - last;
  // Only the last eigenvector survives this product.
  const glm::dmat3 normals = (covariance - glm::dmat3(first)) * (covariance - glm::dmat3(second));
  const double nz = std::sqrt(std::abs(normals[2][2] / (normals[0][0] + normals[1][1] + normals[2][2])));
  return {(first - second) / first, (second - last) / first, last / (3 * third), 1 - nz};
}

TEST_P(Objects, ShapesMatchBruteForce) {
  std::vector<Point> points = scattered(300, {512'000, 0, 0}, {3, 3, 0.02});
  scatter(points, 100, {512'001, 1, 0}, {0.03, 0.03, 4});
  scatter(points, 200, {512'001, 1, 4}, {1, 1, 1});
  for (const int k : {4, 16, 40}) {
    const Made found = made(table_of(points), {fmt::format("shape {}", k)});
    const std::array scores{found["linearity"], found["planarity"], found["curvature"], found["verticality"]};
    for (std::size_t i = 0; i < points.size(); ++i) {
      const std::array own{scores[0][i], scores[1][i], scores[2][i], scores[3][i]};
      ASSERT_THAT(own, Pointwise(DoubleNear(1e-4), brute_force_shape(points, points[i], k))) << k << ", point " << i;
    }
  }
}

TEST_P(Objects, ALineHasNoVerticalityAndASpotNoShape) {
  const Made line = made(table_of({{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {4, 4, 4}}), {"shape 3"});
  EXPECT_THAT(line["linearity"], Each(DoubleNear(1, 1e-6)));
  EXPECT_THAT(line["verticality"], Each(IsNan()));
  const Made spot = made(table_of(std::vector<Point>(9, {1, 2, 3})), {"shape 3"});
  for (const char* field : {"linearity", "planarity", "curvature", "verticality"})
    EXPECT_THAT(spot[field], Each(IsNan()));
}

TEST_P(Objects, ThresholdsMoveInTheFrameWhileTheSearchFollows) {
  Pipeline pipeline(engine(), table_of(street::scan(300), {float32}));
  pipeline.stack().work_in_background();
  const auto kept_at_once = [&](const std::string& text) {
    pipeline.set_steps({step(text)});
    const std::uint64_t kept = pipeline.wait_for_numbers().kept;
    EXPECT_EQ(pipeline.stack().done(), 1) << text;
    return kept;
  };
  const auto kept_in_the_end = [&](const std::string& text) {
    pipeline.set_steps({step(text)});
    pipeline.finish();
    return pipeline.wait_for_numbers().kept;
  };
  const std::uint64_t thin = kept_in_the_end("plane 0.1");
  EXPECT_GT(kept_at_once("plane 0.5"), thin);
  pipeline.finish();
  EXPECT_EQ(made_by(pipeline, {"plane 0.5"}).plane(),
            made_on_cpu(table_of(street::scan(300), {float32}), {"plane 0.5"}).plane());

  const std::uint64_t all = kept_in_the_end("cluster 0.2:1");
  const std::uint64_t large = kept_at_once("cluster 0.2:50");
  EXPECT_LT(large, all);
  EXPECT_FALSE(pipeline.stack().progress()) << "a limit starts no search";
  EXPECT_EQ(kept_at_once("cluster 0.6:50"), large) << "the last clusters stand in";
  EXPECT_GT(kept_in_the_end("cluster 0.6:50"), large);
}

TEST(ObjectSteps, RefuseWhatCannotBeMeant) {
  for (const auto& [text, cause] : {std::pair{"cluster 0.5:10:9", "MAX must not be less than MIN"},
                                    {"cluster 0:10", "must be above 0"},
                                    {"cluster 0.5:2.5", "MIN must"},
                                    {"plane 0", "must be above 0"},
                                    {"plane 0.1:91", "DEG must be from 0 to 90"},
                                    {"shape 1", "K must"}})
    EXPECT_THAT(error_of([text = text] { step(text); }), HasSubstr(cause));
}

}  // namespace
}  // namespace cloudsieve
