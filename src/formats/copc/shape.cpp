#include "formats/copc/shape.hpp"

#include <algorithm>
#include <cmath>

#include "compute/morton.hpp"

namespace cloudsieve::formats::copc {
namespace {

namespace at = las::at;

constexpr int deepest = morton_axis_bits;
constexpr double cells = 1U << deepest;

/// Smaller leaves compress worse, and larger ones make a crop of a small file read too much of it.
constexpr std::size_t least_leaf_limit = 8'000, most_leaf_limit = 50'000;

/// Returns the node's number.
std::uint32_t add_node(Shape& shape, std::uint64_t first_code, int level, std::span<const std::uint64_t> codes,
                       std::size_t leaf_limit) {
  const std::uint64_t points = codes.size() * Shape::stride;
  std::vector<std::uint32_t> children;
  // No division parts a heap in one spot.
  if (points > leaf_limit && level < deepest && codes.front() != codes.back()) {
    const std::uint64_t width = std::uint64_t{1} << 3 * (deepest - level - 1);
    for (std::uint64_t child = 0; child < 8; ++child) {
      const std::size_t own = std::ranges::lower_bound(codes, first_code + (child + 1) * width) - codes.begin();
      children.push_back(add_node(shape, first_code + child * width, level + 1, codes.first(own), leaf_limit));
      codes = codes.subspan(own);
    }
  }
  const auto number = static_cast<std::uint32_t>(shape.nodes.size());
  for (const std::uint32_t child : children) shape.nodes[child].parent = number;
  shape.nodes.push_back({first_code, number, static_cast<std::uint8_t>(level), children.empty()});
  shape.points.push_back(points);
  return number;
}

}  // namespace

Cube::Cube(const las::Header& header) {
  const auto bounds = header.get(at::bounds);
  const auto scales = header.get(at::scale);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // Half a step out, so that no point lies on a face.
    const double step = std::abs(scales[axis]);
    corner_[axis] = bounds[2 * axis + 1] - step / 2;
    side_ = std::max(side_, bounds[2 * axis] - bounds[2 * axis + 1] + step);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    gains_[axis] = scales[axis] / side_ * cells;
    shifts_[axis] = (header.get(at::offset)[axis] - corner_[axis]) / side_ * cells;
  }
}

std::uint64_t Cube::code_of(const Position& position) const {
  const auto cell = [&](std::size_t axis) {
    return static_cast<std::uint32_t>(std::clamp(position[axis] * gains_[axis] + shifts_[axis], 0.0, cells - 1));
  };
  return morton_code(cell(0), cell(1), cell(2));
}

Info Cube::info() const {
  const double half = side_ / 2;
  return {{corner_[0] + half, corner_[1] + half, corner_[2] + half}, half, std::ldexp(side_, -octree_grid_bits)};
}

Shape::Shape(const Cube& cube, std::span<const Position> samples) {
  std::vector<std::uint64_t> codes;
  codes.reserve(samples.size());
  for (const Position& sample : samples) codes.push_back(cube.code_of(sample));
  std::ranges::sort(codes);
  add_node(*this, 0, 0, codes, std::clamp(codes.size() * stride / 256, least_leaf_limit, most_leaf_limit));
}

Entry entry_of(const OctreeNode& node) {
  Entry entry{node.level};
  const std::uint64_t path = node.first_code >> 3 * (deepest - node.level);
  for (int bit = 0; bit < 3 * node.level; ++bit) entry.cell[bit % 3] |= static_cast<int>(path >> bit & 1) << bit / 3;
  return entry;
}

}  // namespace cloudsieve::formats::copc
