#pragma once

#include <map>

#include "document/layer.hpp"

namespace cloudsieve {

/// Lets a fit be seen. A layer follows the poses that its fit goes through, and a little behind them, since a fit may
/// be over within a frame or two.
class Convergence {
 public:
  /// Sets each layer's `fitting`, right before it is drawn. `seconds` is any steady clock's.
  void update(std::span<const LayerPtr> layers, double seconds);
  /// Whether another update would move a layer, even if no fit got further.
  [[nodiscard]] bool is_moving() const;

 private:
  /// Both poses are of the points that reach the step.
  struct Glide {
    std::size_t step = 0;
    glm::dmat4 shown{1};
    glm::dmat4 goal{1};
    double arrival = 0;
  };

  /// Returns the glide, unless it is over.
  [[nodiscard]] std::optional<Glide> follow(Layer& layer, double seconds) const;

  std::map<std::size_t, Glide> glides_;  ///< By the layer's id.
  double seconds_ = 0;
};

}  // namespace cloudsieve
