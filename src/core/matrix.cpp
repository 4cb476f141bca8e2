#include "core/matrix.hpp"

#include <cmath>
#include <numbers>

namespace cloudsieve {

Matrix rotation(int axis, double degrees) {
  const double radians = std::remainder(degrees, 360) * std::numbers::pi / 180;
  const auto exact = [&](double value) { return std::remainder(degrees, 90) == 0 ? std::round(value) : value; };
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  Matrix matrix = identity;
  matrix[a][a] = matrix[b][b] = exact(std::cos(radians));
  matrix[b][a] = exact(std::sin(radians));
  matrix[a][b] = -matrix[b][a];
  return matrix;
}

Matrix operator*(const Matrix& second, const Matrix& first) {
  Matrix product{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      for (int i = 0; i < 3; ++i) product[row][column] += second[row][i] * first[i][column];
    }
    product[row][3] += second[row][3];
  }
  return product;
}

Matrix normal_matrix(const Matrix& matrix) {
  // The cofactors are the inverse's transpose times the determinant, and exist even where the inverse does not.
  Matrix cofactors{};
  for (int row = 0; row < 3; ++row) {
    const auto& a = matrix[(row + 1) % 3];
    const auto& b = matrix[(row + 2) % 3];
    for (int i = 0; i < 3; ++i) cofactors[row][i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
  }
  double determinant = 0;
  for (int i = 0; i < 3; ++i) determinant += matrix[0][i] * cofactors[0][i];
  for (auto& row : cofactors) {
    for (double& entry : row) entry = determinant < 0 ? -entry : entry;
  }
  return cofactors;
}

}  // namespace cloudsieve
