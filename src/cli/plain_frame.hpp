#pragma once

#include "compute/plain_way.hpp"
#include "render/renderer.hpp"

namespace cloudsieve {

/// The benchmark's baseline frame: the survivors are copied to other VBOs, their box is read back and uploaded again,
/// and the copies are drawn. It is spared colours and histograms.
class PlainFrame {
 public:
  /// The renderer must have drawn a frame, whose camera and size are used again.
  PlainFrame(Scene& scene, Renderer& renderer);

  /// Returns how many points were kept.
  std::uint64_t draw(const RangeStep& threshold, Raster raster);

 private:
  Summary filter(const RangeStep& threshold);
  void splat();

  Scene& scene_;
  Renderer& renderer_;
  std::unique_ptr<PlainWay> plain_way_;
  std::vector<ResidentColumn> survivors_;
  std::vector<std::uint32_t> counts_;  ///< Of each segment's survivors.
  Mask prefixes_;
  PointsPass points_;
  SplatPass splat_;
  gl::Handle summary_ = gl::make_buffer(sizeof(Summary), GL_DYNAMIC_STORAGE_BIT);
};

}  // namespace cloudsieve
