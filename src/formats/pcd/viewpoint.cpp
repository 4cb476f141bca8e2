#include "formats/pcd/viewpoint.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <optional>

#include "formats/text/rows.hpp"

namespace cloudsieve::formats::pcd {
namespace {

/// Nothing unless the matrix keeps shapes and their handedness.
std::optional<glm::dquat> turn_of(const glm::dmat3& linear) {
  const double scale = std::cbrt(glm::determinant(linear));
  if (!std::isnormal(scale) || scale < 0) return std::nullopt;
  const glm::dmat3 turn = linear / scale;
  const glm::dmat3 skew = glm::transpose(turn) * turn - glm::dmat3(1);
  constexpr double tolerance = 1e-3;  // A matrix is often typed with four decimals.
  if (glm::length(skew[0]) + glm::length(skew[1]) + glm::length(skew[2]) > tolerance) return std::nullopt;
  return glm::normalize(glm::quat_cast(turn));
}

}  // namespace

std::string moved_viewpoint(const std::string& viewpoint, const Matrix& moved, std::vector<std::string>& warnings) {
  if (moved == identity) return viewpoint;
  if (std::isnan(moved[0][0])) {
    warnings.emplace_back("no one matrix moved the points, so the VIEWPOINT could not follow them");
    return viewpoint;
  }
  std::vector<double> pose;
  for (const std::string_view word : split_cells(viewpoint, 0))
    pose.push_back(parse_number(word, DecimalMark::point).value_or(0));
  glm::dmat4x3 matrix;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) matrix[column][row] = moved[row][column];
  }
  const glm::dvec3 place = matrix * glm::dvec4(pose[0], pose[1], pose[2], 1);
  glm::dquat facing(pose[3], pose[4], pose[5], pose[6]);
  if (const auto turn = turn_of(glm::dmat3(matrix))) {
    facing = *turn * facing;
  } else {
    warnings.emplace_back("the points were mirrored or stretched, so the VIEWPOINT has moved with them but not turned");
  }
  return fmt::to_string(fmt::join(std::array{place.x, place.y, place.z, facing.w, facing.x, facing.y, facing.z}, " "));
}

}  // namespace cloudsieve::formats::pcd
