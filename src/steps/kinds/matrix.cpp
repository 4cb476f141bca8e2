#include <cmath>

#include "steps/transforms.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "MATRIX",
              .label = "Matrix",
              .type = Parameter::Type::numbers,
              .initial = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1",
              .counts = {16, 12}},
};

void check(const Step& step) {
  // A pose that has been inverted or multiplied has rounding in its last row, which may be that of float32.
  const std::vector<double> numbers = step.numbers(0);
  if (numbers.size() == 16 &&
      std::abs(numbers[12]) + std::abs(numbers[13]) + std::abs(numbers[14]) + std::abs(numbers[15] - 1) > 1e-5)
    throw UsageError("the last four numbers must be 0,0,0,1: the matrix is given row by row");
}

Plan plan(const Step& step, const Incoming& incoming) { return plan_transform(matrix_of(step.numbers(0)), incoming); }

}  // namespace

extern constinit const StepKind matrix_kind{
    .name = "matrix",
    .form = "M00,...,M33",
    .title = "Matrix",
    .help = "Move the points by a 4x4 or 3x4 matrix, given row by row",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
    .check = check,
};

}  // namespace cloudsieve
