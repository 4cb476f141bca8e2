#include "render/frame_pictures.hpp"

#include "document/frames.hpp"
#include "document/references.hpp"
#include "document/sensor_view.hpp"
#include "render/picture.hpp"
#include "render/renderer.hpp"

namespace cloudsieve {
namespace {

/// Enough to find the extent of a drive, without reading it all twice.
constexpr std::size_t most_frames_framed = 16;

/// The playing layer at another frame.
LayerPtr layer_at(const Animation& animation, std::size_t frame) {
  const Layer& shown = *animation.layers[animation.playing];
  SavedLayer saved = shown.saved();
  saved.frame = frame;
  const Sequence::Frame input = animation.frames.at(frame);
  return std::make_shared<Layer>(make_pipeline(animation.engine, read_source(input.files, input.read)), saved,
                                 shown.id);
}

Layers layers_at(const Animation& animation, std::size_t frame) {
  Layers layers = animation.layers;
  layers[animation.playing] = layer_at(animation, frame);
  link_layers(layers);
  return layers;
}

}  // namespace

Camera camera_for_frames(const Animation& animation, const Session& session, Size size) {
  Camera camera = camera_for(animation.layers, session, size);
  const Layer& shown = *animation.layers[animation.playing];
  if (session.camera || shown.choice.fixed_frame.empty() || is_behind(camera, sensor_of(shown))) return camera;
  const FrameRange range = animation.frames.chosen();
  const std::size_t others = std::min(most_frames_framed, range.size()) - 1;
  Layers framed = animation.layers;
  for (std::size_t i = 1; i <= others; ++i) {
    framed.push_back(layers_at(animation, range.first + i * (range.size() - 1) / others)[animation.playing]);
    framed.back()->pipeline->wait_for_numbers();
  }
  camera.fit(framed_bounds(framed), size);
  return camera;
}

void take_pictures(const Animation& animation, Camera camera, const Look& look, Size size,
                   std::span<const Measurement> measurements,
                   const std::function<void(std::size_t, const Image&, const Layers&)>& visit) {
  const Layer& shown = *animation.layers[animation.playing];
  hold_colour_range(*shown.pipeline);
  std::optional<Sensor> sensor = sensor_of(shown);
  Renderer renderer(*animation.engine->device);
  const FrameRange range = animation.frames.chosen();
  for (std::size_t frame = range.first; frame <= range.last; ++frame) {
    const Layers layers = layers_at(animation, frame);
    const std::optional<Sensor> next = sensor_of(*layers[animation.playing]);
    ride_along(camera, std::exchange(sensor, next), next);
    visit(frame, take_picture(renderer, layers, camera, look, size, measurements), layers);
  }
}

}  // namespace cloudsieve
