#pragma once

#include "bench/baseline.hpp"
#include "render/renderer.hpp"

namespace cloudsieve {

/// The benchmark's baseline frame: the survivors are copied to other VBOs, their box is read back and uploaded again,
/// and the copies are drawn. It is spared colours and histograms.
class BaselineFrame {
 public:
  /// The renderer must have drawn a frame, whose camera and size are used again.
  BaselineFrame(Pipeline& pipeline, Renderer& renderer);

  /// Returns how many points were kept.
  std::uint64_t draw(const Threshold& threshold, Raster raster);

 private:
  Summary filter(const Threshold& threshold);
  void splat();

  Pipeline& pipeline_;
  Renderer& renderer_;
  std::unique_ptr<Baseline> baseline_;
  std::vector<ResidentColumn> survivors_;
  std::vector<std::uint32_t> counts_;  ///< Of each segment's survivors.
  Mask prefixes_;
  PointsPass points_;
  SplatPass splat_;
  gl::Handle summary_ = gl::make_buffer(sizeof(Summary), GL_DYNAMIC_STORAGE_BIT);
};

}  // namespace cloudsieve
