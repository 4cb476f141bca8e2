#include "render/picture.hpp"

#include "render/annotations.hpp"
#include "render/renderer.hpp"

namespace cloudsieve {

Image take_picture(Pipeline& pipeline, const Camera& camera, const Look& look, Size size,
                   std::span<const Measurement> measurements) {
  Renderer renderer(pipeline);
  pipeline.finish();
  pipeline.wait_for_numbers();
  renderer.draw(camera, look, size);
  Canvas canvas;
  // Smaller text than this cannot be read.
  const float scale = std::max(static_cast<float>(std::min(size.height, size.width)) / 850, 0.85F);
  annotate(canvas, {pipeline, camera, look, measurements, size, scale});
  glBindFramebuffer(GL_FRAMEBUFFER, renderer.framebuffer());
  canvas.finish({0, 0}, size);
  return renderer.read();
}

}  // namespace cloudsieve
