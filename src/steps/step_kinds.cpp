// The table of steps, and how each one's argument is read.

#include <algorithm>
#include <cmath>
#include <tuple>

#include "compute/spatial/neighbours.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "steps/step.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t max_list_numbers = 2048;

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

Number number_in(std::string_view text) {
  const auto number = parse_number(text);
  if (!number) throw UsageError(R"("{}" is not a number)", text);
  return *number;
}

/// A list with commas, of one of the `counts` if any is given.
template <class T = double>
std::vector<T> numbers_in(std::string_view text, std::initializer_list<std::size_t> counts = {}) {
  const auto parts = split(text, ',');
  if (parts.size() > max_list_numbers) throw UsageError("a list may hold at most {} numbers", max_list_numbers);
  if (counts.size() > 0 && std::ranges::count(counts, parts.size()) == 0) {
    throw UsageError("expected {} numbers with commas between, but there are {}", *counts.begin(), parts.size());
  }
  std::vector<T> numbers(parts.size());
  std::ranges::transform(parts, numbers.begin(), number_in);
  return numbers;
}

std::vector<std::string_view> parts_in(std::string_view text, std::size_t least, std::size_t most,
                                       const char* example) {
  auto parts = split(text, ':');
  if (parts.size() < least || parts.size() > most) throw UsageError("expected the form {}", example);
  return parts;
}

double length_in(std::string_view text) {
  const auto length = static_cast<double>(number_in(text));
  if (length <= 0) throw UsageError("a length must be above 0");
  return length;
}

Number count_in(std::string_view text, const char* name, Number least, Number most) {
  const Number count = number_in(text);
  if (count != std::trunc(count) || count < least || count > most) {
    throw UsageError("{} must be a whole number from {} to {}", name, to_text(least), to_text(most));
  }
  return count;
}

Matrix matrix_of(std::span<const double> numbers) {
  Matrix matrix;
  for (std::size_t i = 0; i < 12; ++i) matrix[i / 4][i % 4] = numbers[i];
  return matrix;
}

Action parse_range(std::string_view text) {
  // A name may hold colons, so the bounds are split off from the right.
  const auto parts = split(text, ':');
  const std::size_t count = parts.size();
  const std::size_t name_size = count < 3 ? 0 : text.size() - parts[count - 2].size() - parts[count - 1].size() - 2;
  if (name_size == 0) {
    throw UsageError("expected FIELD:LO:HI, such as z:10:20 or intensity:p5:");
  }
  return RangeStep{std::string(text.substr(0, name_size)), parse_bound(parts[count - 2]),
                   parse_bound(parts[count - 1])};
}

Action parse_class(std::string_view text) {
  ClassStep step{numbers_in<Number>(text)};
  if (std::ranges::any_of(step.classes, [](Number number) { return number != std::trunc(number); })) {
    throw UsageError("classes are whole numbers, with commas between");
  }
  return step;
}

Action parse_crop(std::string_view text) {
  const auto numbers = numbers_in<Number>(text, {6});
  CropStep crop;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::tie(crop.min[axis], crop.max[axis]) = std::minmax(numbers[axis], numbers[axis + 3]);
  }
  return crop;
}

Action parse_where(std::string_view text) { return WhereStep{std::string(text), parse_expression(text)}; }

struct Slab {
  std::array<double, 3> normal;  ///< Of unit length.
  double thickness;
};

/// The points in all of some slabs through one centre.
Action within(std::span<const double> centre, std::span<const Slab> slabs) {
  WhereStep step;
  for (const auto& [normal, thickness] : slabs) {
    step.text +=
        fmt::format("{}abs({} * (x - {}) + {} * (y - {}) + {} * (z - {})) <= {}", step.text.empty() ? "" : " && ",
                    normal[0], centre[0], normal[1], centre[1], normal[2], centre[2], thickness / 2);
    const double offset = normal[0] * centre[0] + normal[1] * centre[1] + normal[2] * centre[2];
    step.bands.push_back({{normal[0], normal[1], normal[2], -offset}, thickness / 2});
  }
  step.terms = parse_expression(step.text);
  return step;
}

Action parse_box(std::string_view text) {
  auto box = numbers_in(text, {7, 9});
  box.resize(9);
  if (std::min({box[3], box[4], box[5]}) < 0) throw UsageError("a box's sides cannot be negative");
  const Matrix turn = rotation(2, box[6]) * rotation(1, box[7]) * rotation(0, box[8]);
  std::array<Slab, 3> slabs{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    slabs[axis] = {{turn[0][axis], turn[1][axis], turn[2][axis]}, box[3 + axis]};
  return within(box, slabs);
}

Action parse_slab(std::string_view text) {
  const auto parts = parts_in(text, 3, 3, "X,Y,Z:NX,NY,NZ:THICKNESS");
  const auto point = numbers_in(parts[0], {3});
  const auto normal = numbers_in(parts[1], {3});
  const double length = std::hypot(normal[0], normal[1], normal[2]);
  if (length == 0) throw UsageError("a slab's normal cannot be 0,0,0");
  const Slab slab{{normal[0] / length, normal[1] / length, normal[2] / length}, length_in(parts[2])};
  return within(point, {&slab, 1});
}

Action parse_lasso(std::string_view text) {
  const auto parts = parts_in(text, 1, 2, "X,Y,X,Y,X,Y");
  const auto numbers = numbers_in(parts[0]);
  if (numbers.size() < 6 || numbers.size() % 2 != 0) throw UsageError("expected X,Y for each of three or more corners");
  LassoStep lasso{.view = parts.size() == 2 ? matrix_of(numbers_in(parts[1], {12}))
                                            : Matrix{identity[0], identity[1], {0, 0, 0, 1}}};
  for (std::size_t i = 0; i < numbers.size(); i += 2) lasso.corners.push_back({numbers[i], numbers[i + 1]});
  return lasso;
}

Action parse_voxel(std::string_view text) {
  const auto parts = parts_in(text, 1, 2, "0.1 or 0.1:centroid");
  if (parts.size() == 2 && lower_case(trimmed(parts[1])) != "centroid")
    throw UsageError("only :centroid may follow the size");
  return VoxelStep{length_in(parts[0]), parts.size() == 2};
}

Action parse_sor(std::string_view text) {
  const auto parts = parts_in(text, 2, 2, "K:M, such as 8:2");
  return SorStep{static_cast<int>(count_in(parts[0], "K", 1, max_neighbours)),
                 static_cast<double>(number_in(parts[1]))};
}

Action parse_radius(std::string_view text) {
  const auto parts = parts_in(text, 2, 2, "R:N, such as 0.5:4");
  return RadiusStep{length_in(parts[0]), count_in(parts[1], "N", 0, 0xFFFF'FFFF)};
}

Action parse_hag(std::string_view text) {
  if (!text.empty()) throw UsageError("this step takes no argument");
  return HagStep{};
}

Action parse_translate(std::string_view text) {
  const auto shift = numbers_in(text, {3});
  return TransformStep{{{{1, 0, 0, shift[0]}, {0, 1, 0, shift[1]}, {0, 0, 1, shift[2]}}}};
}

Action parse_scale(std::string_view text) {
  auto factors = numbers_in(text, {3, 1});
  factors.resize(3, double{factors[0]});
  return TransformStep{{{{factors[0], 0, 0, 0}, {0, factors[1], 0, 0}, {0, 0, factors[2], 0}}}};
}

Action parse_rotate(std::string_view text) {
  const auto parts = parts_in(text, 2, 2, "AXIS:DEG, such as z:90");
  const std::string axis = lower_case(trimmed(parts[0]));
  if (axis != "x" && axis != "y" && axis != "z") throw UsageError("the axis is x, y or z");
  return TransformStep{rotation(axis[0] - 'x', static_cast<double>(number_in(parts[1])))};
}

Action parse_matrix(std::string_view text) {
  const auto numbers = numbers_in(text, {16});
  if (!std::ranges::equal(std::span(numbers).last(4), std::array{0, 0, 0, 1})) {
    throw UsageError("the last four numbers must be 0,0,0,1: the matrix is given row by row");
  }
  return TransformStep{matrix_of(numbers)};
}

constexpr std::array<StepKind, 15> kinds{{
    {"range", "FIELD:LO:HI", "Threshold", "Keep LO <= value <= HI. A bound is empty, a number, p95 or mean+2sd",
     parse_range},
    {"class", "2,6", "Classes", "Keep the points whose classification is listed", parse_class},
    {"crop", "X0,Y0,Z0,X1,Y1,Z1", "Crop", "Keep the points in the box between two corners", parse_crop},
    {"box", "X,Y,Z,SX,SY,SZ,DEG", "Rotated box", "Keep the points in a box with this centre and size, turned about z",
     parse_box},
    {"slab", "X,Y,Z:NX,NY,NZ:T", "Slab", "Keep a slab T thick about the plane with this point and normal", parse_slab},
    {"lasso", "X,Y,X,Y,X,Y...", "Lasso", "Keep the points inside a polygon, seen from above", parse_lasso},
    {"where", "EXPR", "Expression", "Keep the points for which it holds, such as 'z < 9 && intensity > 50'",
     parse_where},
    {"voxel", "S[:centroid]", "Voxels", "Keep one point in each cube of side S", parse_voxel},
    {"sor", "K:M", "Statistical outliers",
     "Drop points whose mean distance to K neighbours is over M deviations above the mean", parse_sor},
    {"radius", "R:N", "Radius outliers", "Keep the points with at least N others within R", parse_radius},
    {"hag", "", "Height above ground", "Add the field hag, the height above the nearest point of class 2", parse_hag},
    {"translate", "X,Y,Z", "Translate", "Move the points", parse_translate},
    {"scale", "S|X,Y,Z", "Scale", "Scale about the origin", parse_scale},
    {"rotate", "AXIS:DEG", "Rotate", "Turn about an axis through the origin", parse_rotate},
    {"matrix", "M00,...,M33", "Matrix", "Move the points by a 4x4 matrix, given row by row", parse_matrix},
}};

}  // namespace

std::span<const StepKind> step_kinds() { return kinds; }

}  // namespace cloudsieve
