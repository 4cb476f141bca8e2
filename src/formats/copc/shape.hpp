#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "compute/octree.hpp"
#include "formats/copc/index.hpp"

namespace cloudsieve::formats::copc {

/// A record's position, as it is stored.
using Position = std::array<std::int32_t, 3>;

/// The cube round a file's points.
class Cube {
 public:
  /// The header has their bounds.
  explicit Cube(const las::Header& header);

  /// Along the Morton curve through it.
  [[nodiscard]] std::uint64_t code_of(const Position& position) const;
  /// All that it says of the cube.
  [[nodiscard]] Info info() const;

 private:
  double side_ = 0;
  std::array<double, 3> corner_{};
  std::array<double, 3> gains_{};  ///< From what is stored to the finest cells.
  std::array<double, 3> shifts_{};
};

/// An octree's nodes. They follow from a sample, so that they are known before the points are sorted.
struct Shape {
  /// Each sample stands for so many points.
  static constexpr std::size_t stride = 256;

  Shape(const Cube& cube, std::span<const Position> samples);

  std::vector<OctreeNode> nodes;
  std::vector<std::uint64_t> points;  ///< About so many lie in each one's cube.
};

/// With its level and its cell.
Entry entry_of(const OctreeNode& node);

}  // namespace cloudsieve::formats::copc
