// The clusters' boxes, against brute force and geometry.

#include "pipeline/boxes.hpp"

#include <gmock/gmock.h>

#include <glm/trigonometric.hpp>
#include <map>
#include <random>

#include "render/renderer.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "support/street.hpp"

namespace cloudsieve {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

using testing::HasSubstr;
using testing::Pointwise;
using enum ScalarType;

/// The least and the greatest of the points along a level direction.
std::pair<double, double> span_along(const std::vector<Point>& points, const Point& from, double radians) {
  std::pair span{HUGE_VAL, -HUGE_VAL};
  for (const Point& point : points) {
    const double along = std::cos(radians) * (point[0] - from[0]) + std::sin(radians) * (point[1] - from[1]);
    span = {std::min(span.first, along), std::max(span.second, along)};
  }
  return span;
}

/// Of the rectangles along the line between any two of the points.
double least_area(const std::vector<Point>& points) {
  double least = HUGE_VAL;
  for (const Point& a : points) {
    for (const Point& b : points) {
      const double radians = std::atan2(b[1] - a[1], b[0] - a[0]);
      const auto [back, front] = span_along(points, a, radians);
      const auto [right, left] = span_along(points, a, radians + glm::radians(90.0));
      least = std::min(least, (front - back) * (left - right));
    }
  }
  return least;
}

void expect_box_of(const std::vector<Point>& points, const ClusterBox& box) {
  SCOPED_TRACE(box.cluster);
  EXPECT_EQ(box.points, points.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [least, greatest] = std::ranges::minmax(points, {}, [&](const Point& point) { return point[axis]; });
    EXPECT_EQ(box.bounds[axis], least[axis]);
    EXPECT_EQ(box.bounds[3 + axis], greatest[axis]);
    double offsets = 0;
    for (const Point& point : points) offsets += point[axis] - least[axis];
    EXPECT_NEAR(box.centroid[axis], least[axis] + offsets / static_cast<double>(points.size()), 1e-8);
  }
  const auto& [centre, size, degrees] = box.upright;
  EXPECT_TRUE(degrees > -90 && degrees <= 90 && size[0] >= size[1]);
  for (const std::size_t side : {0, 1}) {
    const auto [low, high] = span_along(points, centre, glm::radians(degrees + 90.0 * side));
    EXPECT_THAT((std::array{-low, high}), testing::Each(DoubleNear(size[side] / 2, 1e-7)));
  }
  EXPECT_EQ(size[2], box.bounds[5] - box.bounds[2]);
  EXPECT_NEAR(centre[2], box.bounds[2] + size[2] / 2, 1e-9);
  EXPECT_NEAR(size[0] * size[1], least_area(points), 1e-5 * size[0] * size[0] + 1e-12);
}

/// Discs, rings, rectangles, lines and poles, of 1 to 36 points, with every third number left out. They are shuffled.
Table numbered_shapes(const Encoding& position, double east, ScalarType number_type) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> spread(-1, 1);
  std::vector<std::pair<Point, double>> all;
  for (int shape = 0; shape < 36; ++shape) {
    const double turn = 3 * spread(random);
    for (int i = 0; i <= shape; ++i) {
      const double angle = 4 * spread(random);
      const std::array<std::array<double, 2>, 5> places{{{spread(random) * std::cos(angle), std::sin(angle) / 2},
                                                         {2 * std::cos(angle), std::sin(angle)},
                                                         {2 * spread(random), spread(random)},
                                                         {spread(random), 0},
                                                         {0, 0}}};
      const auto [u, v] = places[shape % places.size()];
      all.emplace_back(Point{east + shape + u * std::cos(turn) - v * std::sin(turn),
                             u * std::sin(turn) + v * std::cos(turn), spread(random)},
                       shape + (shape >> 1));
    }
  }
  std::ranges::shuffle(all, random);
  std::vector<Point> points;
  std::vector<double> numbers;
  for (const auto& [point, number] : all) {
    points.push_back(point);
    numbers.push_back(number);
  }
  Table table = table_of(points, position);
  add_column(table, {"cluster", {number_type}}, numbers);
  return table;
}

class Boxes : public InEachMode {
 protected:
  Engine& engine() { return engine_ ? *engine_ : engine_.emplace(GetParam(), Graphics::opengl); }
  std::vector<ClusterBox> boxes(const Table& table, const std::vector<std::string>& texts = {}) {
    Pipeline pipeline(engine(), table);
    pipeline.set_steps(steps(texts));
    return boxes_of(pipeline);
  }

 private:
  std::optional<Engine> engine_;
};
RUN_IN_EACH_MODE(Boxes);

TEST_P(Boxes, MatchBruteForceOverTheKeptPoints) {
  for (const Table& table : {numbered_shapes({float32}, 0, int32), numbered_shapes({float64}, 5'403'000, float32),
                             numbered_shapes({int32, 0.01, 0}, 512'000, uint8)}) {
    std::map<std::int64_t, std::vector<Point>> clusters;
    for (std::size_t i = 0; i < table.size; ++i) {
      const Point point{table.columns[0].value(i), table.columns[1].value(i), table.columns[2].value(i)};
      if (point[2] <= 0.805) clusters[static_cast<std::int64_t>(table.columns[3].value(i))].push_back(point);
    }
    const std::vector<ClusterBox> found = boxes(table, {"range z::0.805"});
    ASSERT_EQ(found.size(), clusters.size());
    auto box = found.begin();
    for (const auto& [number, points] : clusters) {
      EXPECT_EQ(box->cluster, number);
      expect_box_of(points, *box++);
    }
  }
}

TEST_P(Boxes, HaveTheSameBitsOnTheCpuInAnyOrder) {
  const Table table = table_of(street::scan(400), {float32});
  const std::vector<std::string> texts{"cluster 0.3:2", "rotate z:10"};
  Engine cpu(Backend::cpu, Graphics::none);
  Pipeline pipeline(cpu, table, {.order = Order::file});
  pipeline.set_steps(steps(texts));
  const std::vector<ClusterBox> expected = boxes_of(pipeline);
  const std::vector<ClusterBox> found = boxes(table, texts);
  EXPECT_GT(found.size(), 10);
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(found)), std::as_bytes(std::span(expected))));
}

TEST_P(Boxes, FitTheCarsOfALidarFrame) {
  Step off_road = step("plane 0.1:15");
  off_road.inverted = true;
  Pipeline pipeline(engine(), table_of(street::scan(900), {float32}));
  pipeline.set_steps({off_road, step("cluster 0.7:100")});
  const std::vector<ClusterBox> found = boxes_of(pipeline);
  ASSERT_EQ(found.size(), street::cars().size());
  for (const street::Car& car : street::cars()) {
    const auto away = [&](const ClusterBox& box) {
      return std::hypot(box.centroid[0] - car.x, box.centroid[1] - car.y);
    };
    const auto [centre, size, degrees] = std::ranges::min(found, {}, away).upright;
    EXPECT_THAT((std::array{centre[0], centre[1], size[0], size[1]}),
                Pointwise(DoubleNear(0.2), {car.x, car.y, street::car_length, street::car_width}));
    EXPECT_NEAR(degrees, car.degrees, 2);
  }
}

TEST_P(Boxes, ALargeEllipseGetsItsAxes) {
  std::vector<Point> points(50'000);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double u = 30 * std::cos(0.001 * i);
    const double v = 10 * std::sin(0.001 * i);
    points[i] = {0.8 * u - 0.6 * v, 0.6 * u + 0.8 * v, 0};
  }
  const UprightBox box = boxes(table_of(points), {"set cluster=0"}).at(0).upright;
  EXPECT_THAT(box.size, Pointwise(DoubleNear(0.01), {60, 20, 0}));
  EXPECT_NEAR(box.degrees, glm::degrees(std::atan2(0.6, 0.8)), 0.3);
}

TEST_P(Boxes, AreOnlyOfWholeNumbersFromZero) {
  Table table = table_of({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}, {NAN, 0, 0}});
  EXPECT_THAT(error_of([&] { boxes(table); }), HasSubstr(R"(has no field "cluster")"));
  add_column(table, {"cluster", {float64}}, {-1, 2.5, NAN, 7, HUGE_VAL, 3});
  EXPECT_THAT(boxes(table), ElementsAre(testing::Field(&ClusterBox::cluster, 7)));
  EXPECT_THAT(boxes(table, {"range x::2"}), ElementsAre());
  EXPECT_THAT(boxes(table, {"range x:9:"}), ElementsAre());
  EXPECT_THAT(error_of([&] { boxes(table, {"set cluster=1e9"}); }), HasSubstr("numbered below 16,777,216"));
}

TEST_P(Boxes, APickedClusterLapsesWhenTheNumbersChange) {
  Pipeline pipeline(engine(), table_of({{0, 0, 0}, {9, 0, 0}, {9, 0.5, 0}}), {.order = Order::file});
  EXPECT_FALSE(cluster_of(pipeline, 1));
  pipeline.set_steps({step("cluster 1:2")});
  EXPECT_FALSE(cluster_of(pipeline, 0));
  const PickedCluster picked = cluster_of(pipeline, 1).value();
  EXPECT_THAT(picked.box.bounds, ElementsAre(9, 0, 0, 9, 0.5, 0));
  pipeline.set_steps(steps({"cluster 1:2", "range cluster:0:0"}));
  pipeline.finish();
  EXPECT_TRUE(picked.is_current(pipeline));
  pipeline.set_steps({step("cluster 1:1:1")});
  pipeline.finish();
  EXPECT_FALSE(picked.is_current(pipeline));
}

TEST_P(Boxes, AreDrawnWhereTheyAreAndFollowTheLimits) {
  // The corners of a square that is turned, and a cluster of two points.
  Pipeline pipeline(engine(), table_of({{-4, 0, 0}, {-2, 3, 0}, {1, 1, 0}, {-1, -2, 0}, {7, -1, 0}, {9, 2, 0}}));
  Renderer renderer(pipeline);
  constexpr Size size{320, 200};
  const Camera camera = frame_view(pipeline, std::nullopt, View::top, size);
  const auto has_line_at = [&](const std::string& text, BoxStyle style, glm::dvec3 place) {
    pipeline.set_steps({step(text)});
    Look look;
    look.point_scale = 0.01F;
    look.box = false;
    const auto colour = [&](BoxStyle drawn) {
      look.cluster_boxes = drawn;
      renderer.draw(camera, look, size);
      const glm::ivec2 pixel = camera.project(size, place).value();
      return renderer.read().rgb.at(3 * ((size.height - 1 - pixel.y) * size.width + pixel.x) + 1);
    };
    return colour(style) > colour(BoxStyle::none) + 10;
  };
  EXPECT_TRUE(has_line_at("cluster 4:2", BoxStyle::aligned, {-4, -2, 0}));
  EXPECT_FALSE(has_line_at("cluster 4:2", BoxStyle::upright, {-4, -2, 0}));
  EXPECT_TRUE(has_line_at("cluster 4:2", BoxStyle::upright, {-2.5, -1, 0}));
  EXPECT_FALSE(has_line_at("cluster 4:2", BoxStyle::aligned, {-2.5, -1, 0}));
  EXPECT_TRUE(has_line_at("cluster 4:2", BoxStyle::aligned, {9, -1, 0}));
  EXPECT_FALSE(has_line_at("cluster 4:3", BoxStyle::aligned, {9, -1, 0}));
  EXPECT_FALSE(has_line_at("cluster 4:2:2", BoxStyle::aligned, {-4, -2, 0}));
}

}  // namespace
}  // namespace cloudsieve
