#pragma once

// Motions that only turn and shift.

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/matrix.hpp"

namespace cloudsieve {

using Position = std::array<double, 3>;

constexpr Position moved_by(const Matrix& matrix, const Position& point) {
  Position moved{};
  for (std::size_t i = 0; i < 3; ++i)
    moved[i] = matrix[i][0] * point[0] + matrix[i][1] * point[1] + matrix[i][2] * point[2] + matrix[i][3];
  return moved;
}

/// False for the NaNs that stand for a move that no matrix says.
inline bool is_known(const Matrix& matrix) { return !std::isnan(matrix[0][0]); }

double distance_between(const Position& a, const Position& b);

/// Turns about `centre` by a quaternion of any length, w first, and takes `centre` to `destination`.
Matrix rigid_motion(const std::array<double, 4>& quaternion, const Position& centre, const Position& destination);

/// How far a rigid motion turns, from 0 to 180.
double degrees_turned(const Matrix& motion);

/// One place, as two clouds have it.
struct PointPair {
  Position from;
  Position to;
};

/// The motion that leaves the least sum of squared distances (Horn, 1987). Nothing for fewer than three pairs,
/// or for pairs on one line, about which any turn would do.
std::optional<Matrix> fit_pairs(std::span<const PointPair> pairs);

/// All sixteen, row by row.
std::vector<double> numbers_of(const Matrix& matrix);
/// Four lines of four numbers that read back exactly.
std::string matrix_file_text(const Matrix& matrix);

}  // namespace cloudsieve
