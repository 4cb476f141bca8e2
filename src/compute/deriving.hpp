#pragma once

#include "compute/algorithms.hpp"
#include "compute/views.hpp"
#include "recipe/matrix.hpp"

namespace cloudsieve {

/// A point on a list of its own, which can be worked on while the cloud's VBOs are being drawn.
struct alignas(32) ListedPoint {
  std::array<double, 3> position;
  std::uint32_t point;  ///< Its place in the cloud.
  std::uint32_t tag;    ///< What the work needs to know of it, and afterwards the bits of its result.
};

/// Makes columns from other columns, and moves points to lists and back.
class Deriving : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Writes matrix * input into three float columns, for the points of `mask`. With `keep_length`, each result is
  /// scaled to the length of its input, as normals need.
  virtual void transform(const std::array<ColumnView, 3>& input, const MaskView& mask, const Matrix& matrix,
                         bool keep_length, const std::array<ColumnView, 3>& output) = 0;

  struct Tags {
    ColumnView column;  ///< With no segments, a point's tag is its place.
    KeyRange keys;      ///< If not empty, the tag is whether the column's key is among these; otherwise it is the key.
  };
  /// Lists the points of `mask` in order.
  virtual void list(const PositionView& position, const MaskView& mask, const Tags& tags, ListedPoint* points) = 0;

  /// Writes each listed point's tag into a 32-bit column, and its position into three of doubles if they are given.
  virtual void unlist(const ListedPoint* points, std::uint32_t count, const ColumnView& tags,
                      const PositionView* position) = 0;
};

}  // namespace cloudsieve
