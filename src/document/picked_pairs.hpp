#pragma once

#include "document/measurement.hpp"

namespace cloudsieve {

/// Places that a user has found both on one layer and on others, to move that layer by.
class PickedPairs {
 public:
  struct Pair {
    MeasuredPoint from;  ///< On the layer to be moved.
    MeasuredPoint to;
  };

  /// The least-squares motion from where the layer is drawn, and how far apart it leaves each pair.
  struct Fit {
    glm::dmat4 motion;
    std::vector<double> residuals;
    double rms = 0;
  };

  /// In either order. Throws an Error unless just one of them is on `layer`.
  void add(const Layer& layer, const MeasuredPoint& first, const MeasuredPoint& second);
  void remove(std::size_t index) { pairs_.erase(pairs_.begin() + static_cast<std::ptrdiff_t>(index)); }
  /// Takes the points to where their layers have moved, and forgets the pairs of a layer that has gone.
  void follow(std::span<const LayerPtr> layers);

  [[nodiscard]] const std::vector<Pair>& all() const { return pairs_; }
  /// Nothing for fewer than three pairs, for pairs on one line, or while a point cannot follow its layer.
  [[nodiscard]] std::optional<Fit> fit() const;

 private:
  std::vector<Pair> pairs_;
};

}  // namespace cloudsieve
