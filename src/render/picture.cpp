#include "render/picture.hpp"

#include "render/annotations.hpp"
#include "render/drape.hpp"

namespace cloudsieve {

Image take_picture(std::span<const LayerPtr> layers, const Camera& camera, const Look& look, Size size,
                   std::span<const Measurement> measurements, const Sketch* sketch) {
  Renderer renderer(*layers.front()->pipeline->cloud().engine().device);
  return take_picture(renderer, layers, camera, look, size, measurements, sketch);
}

Image take_picture(Renderer& renderer, std::span<const LayerPtr> layers, const Camera& camera, const Look& look,
                   Size size, std::span<const Measurement> measurements, const Sketch* sketch) {
  renderer.show(layers);
  for (const LayerPtr& layer : layers) {
    if (!layer->visible) continue;
    layer->pipeline->finish();
    layer->pipeline->wait_for_numbers();
  }
  renderer.draw(camera, look, size);
  Canvas canvas;
  // Smaller text than this cannot be read.
  const float scale = std::max(static_cast<float>(std::min(size.height, size.width)) / 850, 0.85F);
  annotate(canvas, {layers, nullptr, camera, look, measurements, size, scale, sketch});
  glBindFramebuffer(GL_FRAMEBUFFER, renderer.framebuffer());
  if (sketch != nullptr) Drape().draw(sketch->maps, renderer, {0, 0}, size);
  canvas.finish({0, 0}, size);
  return renderer.read();
}

}  // namespace cloudsieve
