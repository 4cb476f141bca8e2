#pragma once

#include <span>

#include "document/look.hpp"
#include "document/measurement.hpp"
#include "document/sketch.hpp"
#include "render/image.hpp"

namespace cloudsieve {

class Renderer;

/// A finished picture of one layer or more, with its annotations, which grow with its height. Waits for the steps and
/// the device.
Image take_picture(std::span<const LayerPtr> layers, const Camera& camera, const Look& look, Size size,
                   std::span<const Measurement> measurements = {}, const Sketch* sketch = nullptr);
/// The same, by a renderer that serves for several.
Image take_picture(Renderer& renderer, std::span<const LayerPtr> layers, const Camera& camera, const Look& look,
                   Size size, std::span<const Measurement> measurements = {}, const Sketch* sketch = nullptr);

}  // namespace cloudsieve
