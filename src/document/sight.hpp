#pragma once

#include <glm/mat4x4.hpp>

#include "document/camera.hpp"
#include "formats/atlas.hpp"

namespace cloudsieve {

/// How the camera sees boxes that `placing` takes into its coordinates.
Eye eye_of(const Camera& camera, Size size, const glm::dmat4& placing);

}  // namespace cloudsieve
