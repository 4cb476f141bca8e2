#pragma once

#include <functional>

#include "document/session.hpp"
#include "formats/sequence.hpp"
#include "render/image.hpp"

namespace cloudsieve {

/// Layers, of which one goes through its frames while the others stay as they are.
struct Animation {
  std::shared_ptr<Engine> engine;
  Layers layers;
  std::size_t playing = 0;  ///< Its place among them.
  Sequence frames;
};

/// Frames the session's view round the playing layer as it is shown, and where that has a fixed frame, round some of
/// its other frames too. A session's own camera, or one that rides with the sensor, stays as it is.
Camera camera_for_frames(const Animation& animation, const Session& session, Size size);

/// A picture of each chosen frame, in one range of colours. A camera that looks the way the sensor does rides with it.
/// The visitor is given the layers as they were drawn, and may throw to stop.
void take_pictures(const Animation& animation, Camera camera, const Look& look, Size size,
                   std::span<const Measurement> measurements,
                   const std::function<void(std::size_t frame, const Image& image, const Layers& drawn)>& visit);

}  // namespace cloudsieve
