#include "core/rigid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/eigenvectors.hpp"

namespace cloudsieve {

double distance_between(const Position& a, const Position& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

Matrix rigid_motion(const std::array<double, 4>& quaternion, const Position& centre, const Position& destination) {
  const auto [w, x, y, z] = quaternion;
  const double s = 2 / (w * w + x * x + y * y + z * z);
  Matrix motion{{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), 0},
                 {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), 0},
                 {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), 0}}};
  const Position turned = moved_by(motion, centre);
  for (std::size_t axis = 0; axis < 3; ++axis) motion[axis][3] = destination[axis] - turned[axis];
  return motion;
}

double degrees_turned(const Matrix& motion) {
  const double twice_sine =
      std::hypot(motion[2][1] - motion[1][2], motion[0][2] - motion[2][0], motion[1][0] - motion[0][1]);
  return std::atan2(twice_sine, motion[0][0] + motion[1][1] + motion[2][2] - 1) * 180 / std::numbers::pi;
}

std::optional<Matrix> fit_pairs(std::span<const PointPair> pairs) {
  if (pairs.size() < 3) return std::nullopt;
  PointPair mean{};
  for (const auto& [from, to] : pairs) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      mean.from[axis] += from[axis] / static_cast<double>(pairs.size());
      mean.to[axis] += to[axis] / static_cast<double>(pairs.size());
    }
  }
  SquareMatrix<3> s{};
  for (const auto& [from, to] : pairs) {
    for (std::size_t i = 0; i < 9; ++i)
      s[i / 3][i % 3] += (from[i / 3] - mean.from[i / 3]) * (to[i % 3] - mean.to[i % 3]);
  }
  auto [values, vectors] =
      eigenvectors_of<4>({{{s[0][0] + s[1][1] + s[2][2], s[1][2] - s[2][1], s[2][0] - s[0][2], s[0][1] - s[1][0]},
                           {s[1][2] - s[2][1], s[0][0] - s[1][1] - s[2][2], s[0][1] + s[1][0], s[2][0] + s[0][2]},
                           {s[2][0] - s[0][2], s[0][1] + s[1][0], s[1][1] - s[0][0] - s[2][2], s[1][2] + s[2][1]},
                           {s[0][1] - s[1][0], s[2][0] + s[0][2], s[1][2] + s[2][1], s[2][2] - s[0][0] - s[1][1]}}});
  const std::array best = vectors[std::ranges::max_element(values) - values.begin()];
  std::ranges::sort(values);
  // The gap is twice the squared ratio of the pairs' breadth to their length.
  if (!(values[3] - values[2] > 2e-4 * values[3])) return std::nullopt;
  return rigid_motion(best, mean.from, mean.to);
}

std::vector<double> numbers_of(const Matrix& matrix) {
  std::vector<double> numbers(16);
  // Adding 0 leaves no -0.
  for (std::size_t i = 0; i < 12; ++i) numbers[i] = matrix[i / 4][i % 4] + 0.0;
  numbers.back() = 1;
  return numbers;
}

std::string matrix_file_text(const Matrix& matrix) {
  const std::vector<double> numbers = numbers_of(matrix);
  std::string text;
  for (std::size_t i = 0; i < numbers.size(); ++i) text += fmt::format("{}{}", numbers[i], i % 4 == 3 ? '\n' : ' ');
  return text;
}

}  // namespace cloudsieve
