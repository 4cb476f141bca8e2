#include "core/affine_inverse.hpp"

#include <cmath>

namespace cloudsieve {

std::optional<Matrix> affine_inverse(const Matrix& matrix) {
  const Matrix cofactors = normal_matrix(matrix);
  double volume = 0;
  for (std::size_t i = 0; i < 3; ++i) volume += matrix[0][i] * cofactors[0][i];
  if (!std::isnormal(volume)) return std::nullopt;
  Matrix inverse{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t i = 0; i < 3; ++i) {
      inverse[row][i] = cofactors[i][row] / volume;
      inverse[row][3] -= inverse[row][i] * matrix[i][3];
    }
  }
  return inverse;
}

}  // namespace cloudsieve
