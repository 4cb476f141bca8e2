#pragma once

#include <span>
#include <vector>

#include "compute/algorithms.hpp"
#include "compute/program.hpp"
#include "core/bounds.hpp"
#include "core/label.hpp"

namespace cloudsieve {

/// The points that lie in some bands, and in an outline as `view` projects them.
struct Prism {
  std::vector<Corner> outline;
  Matrix view;
  std::array<Band, 3> bands;
  Bounds box;  ///< Round all of it.
  Label label;
};

/// Changes the classes in many small parts of a cloud.
class Stroking : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Labels the points of `mask` that lie in each prism, in turn. Blocks that no prism touches are not read.
  virtual void label(std::span<const Prism> prisms, const PositionView& position, const MaskView& mask,
                     const ColumnView& classes) = 0;
};

}  // namespace cloudsieve
