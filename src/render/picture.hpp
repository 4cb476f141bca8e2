#pragma once

#include <span>

#include "render/image.hpp"
#include "render/look.hpp"
#include "render/measurement.hpp"

namespace cloudsieve {

/// A finished picture with its annotations, which grow with its height. Waits for the steps and the device.
Image take_picture(Pipeline& pipeline, const Camera& camera, const Look& look, Size size,
                   std::span<const Measurement> measurements = {});

}  // namespace cloudsieve
