#include "support/street.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace cloudsieve::street {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;
constexpr double greatest_range = 40;

struct Block {
  double x;
  double y;
  double cosine;
  double sine;
  Point low;  ///< In its own axes.
  Point high;

  /// How far a ray from the sensor goes before it enters.
  [[nodiscard]] double range_along(const Point& ray) const {
    const Point from{-cosine * x - sine * y, sine * x - cosine * y, -road_z};
    const Point way{cosine * ray[0] + sine * ray[1], cosine * ray[1] - sine * ray[0], ray[2]};
    double enters = 0;
    double leaves = HUGE_VAL;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double a = (low[axis] - from[axis]) / way[axis];
      const double b = (high[axis] - from[axis]) / way[axis];
      enters = std::max(enters, std::min(a, b));
      leaves = std::min(leaves, std::max(a, b));
    }
    return enters < leaves ? enters : HUGE_VAL;
  }
};

/// A body and a cabin for each car.
std::vector<Block> blocks() {
  std::vector<Block> all;
  for (const auto& [x, y, degrees] : cars()) {
    const double cosine = std::cos(degrees * radians_per_degree);
    const double sine = std::sin(degrees * radians_per_degree);
    all.push_back({x, y, cosine, sine, {-car_length / 2, -car_width / 2, 0.25}, {car_length / 2, car_width / 2, 0.95}});
    all.push_back({x, y, cosine, sine, {-1.6, -0.8, 0.95}, {0.9, 0.8, car_height}});
  }
  return all;
}

}  // namespace

std::span<const Car> cars() {
  static constexpr std::array<Car, 7> all{
      {{7, 4, 0}, {-5, 4.2, 5}, {-1.5, -6, 55}, {6, -5, 20}, {13, -1.5, -40}, {-10, -3, -15}, {2, 10, -50}}};
  return all;
}

std::vector<Point> scan(int rays) {
  const std::vector<Block> solids = blocks();
  std::mt19937 random;
  std::vector<Point> points;
  for (int beam = 0; beam < 64; ++beam) {
    const double rise = std::lerp(2.0, -24.8, beam / 63.0) * radians_per_degree;
    for (int step = 0; step < rays; ++step) {
      const double turn = 2 * std::numbers::pi * (step + 0.5) / rays;
      const Point ray{std::cos(rise) * std::cos(turn), std::cos(rise) * std::sin(turn), std::sin(rise)};
      double range = ray[2] < 0 ? road_z / ray[2] : HUGE_VAL;
      for (const Block& block : solids) range = std::min(range, block.range_along(ray));
      range += 0.02 * (static_cast<double>(random()) * 0x1p-32 - 0.5);
      if (range < greatest_range) points.push_back({range * ray[0], range * ray[1], range * ray[2]});
    }
  }
  return points;
}

std::string scan_file(int rays) {
  std::vector<float> rows;
  for (const Point& point : scan(rays)) {
    for (const double value : {point[0], point[1], point[2], 0.5}) rows.push_back(static_cast<float>(value));
  }
  return {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(float)};
}

}  // namespace cloudsieve::street
