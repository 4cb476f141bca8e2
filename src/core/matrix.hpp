#pragma once

#include <array>

namespace cloudsieve {

/// Three rows over (x, y, z, 1).
using Matrix = std::array<std::array<double, 4>, 3>;

/// The points for which |row · (x, y, z, 1)| <= half_width.
struct Band {
  std::array<double, 4> row;
  double half_width;

  bool operator==(const Band&) const = default;
};

inline constexpr Matrix identity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

/// Anticlockwise about an axis through the origin, seen from its tip. Quarter turns are exact.
Matrix rotation(int axis, double degrees);

/// `second` after `first`.
Matrix operator*(const Matrix& second, const Matrix& first);

/// Turns normals as `matrix` turns surfaces, though not to unit length.
Matrix normal_matrix(const Matrix& matrix);

}  // namespace cloudsieve
