#pragma once

#include <memory>

#include "compute/boxes/boxing.hpp"
#include "document/look.hpp"
#include "memory/buffer.hpp"

namespace cloudsieve {

class Pipeline;

/// A layer's boxes, from the reduction to the draw call. The host never learns where they are, or how many.
class ClusterBoxes {
 public:
  /// Only clusters with lower numbers get a box. Those of --cluster are the largest.
  static constexpr std::uint32_t max_drawn = 1U << 18;

  /// Within a Mapping, after the pipeline's evaluate(). It reduces only if the pipeline has changed, and allocates only
  /// for a style or a cloud's size that is new.
  void update(Pipeline& pipeline, BoxStyle style, const BoxView& view);
  /// Whether the last update() found a field of clusters, and a style to draw them in.
  [[nodiscard]] bool is_shown() const { return is_shown_; }
  /// If so, with the program of shaders/cluster_box.vert in use.
  void draw();

 private:
  std::unique_ptr<Boxing> boxing_;
  Buffer work_;
  Buffer draws_;
  gl::Handle instances_;
  std::uint64_t revision_ = 0;
  BoxDetail detail_ = BoxDetail::aligned;
  bool is_shown_ = false;
};

}  // namespace cloudsieve
