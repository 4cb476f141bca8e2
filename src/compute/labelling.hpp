#pragma once

#include "compute/algorithms.hpp"
#include "compute/views.hpp"
#include "core/label.hpp"

namespace cloudsieve {

/// A column of classes, and the one that takes its place. They have one encoding, which holds every class given.
struct Relabelled {
  ColumnView before;  ///< With no segments, every class is 0.
  ColumnView after;
  MaskView reaching;  ///< The other points keep their classes.
};

/// Changes classes.
class Labelling : public Algorithms {
 public:
  using Algorithms::Algorithms;

  /// Labels the points of `selected` as kept, and the others as rejected. If `score` has segments it is of float32, and
  /// a point whose score is NaN keeps its class.
  virtual void relabel(const Relabelled& classes, const MaskView& selected, const Labels& labels,
                       const ColumnView& score) = 0;
};

}  // namespace cloudsieve
