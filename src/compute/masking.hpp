#pragma once

#include <span>
#include <vector>

#include "compute/algorithms.hpp"
#include "compute/program.hpp"
#include "compute/views.hpp"

namespace cloudsieve {

/// Holds for a point whose key is in a range.
struct Clause {
  ColumnView column;
  KeyRange keys;
  const KeyRange* computed = nullptr;  ///< If set, the range is read from this device memory instead.
};

/// A step that judges each point by itself.
struct PointTest {
  std::vector<Clause> clauses;
  bool any_clause = false;  ///< Whether one clause that holds is enough.
  /// These must hold too, where they are not empty.
  std::vector<Instruction> program;
  std::vector<Corner> polygon;
  Matrix polygon_view{};
  std::vector<Band> bands;  ///< They settle blocks. With a program they are what it comes to, and it judges the rest.
  PositionView position;    ///< For the polygon and the bands.
  bool inverted = false;
  MaskView output;
};

class Masking : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Keeps the first `points` points, less those whose position is not finite.
  virtual void keep_finite(const PositionView& position, std::uint64_t points, const MaskView& output) = 0;

  /// Runs the tests in one pass, each on the survivors of the last. A block that its range settles is not read.
  virtual void filter(const MaskView& input, std::span<const PointTest> tests) = 0;

  /// Adds to `dropped` the points of `before` that are not in `after`.
  virtual void add_dropped(const MaskView& before, const MaskView& after, const MaskView& dropped) = 0;

  /// Brings a mask's counts up to date with bits that were written by other means.
  virtual void recount(const MaskView& mask) = 0;

  /// The least of (source index << 32 | place) over the kept points that have this key, or all ones if none does.
  /// With no segments in `source_index`, a point's source index is its place.
  virtual void find_first(const ColumnView& column, Key key, const MaskView& mask, const ColumnView& source_index,
                          std::uint64_t* result) = 0;

  virtual void count(const MaskView& mask, std::uint64_t* result) = 0;
};

}  // namespace cloudsieve
