#pragma once

// The core library, cloudsieve::cloudsieve. These headers need C++17, and neither CUDA nor OpenGL.

#include "cloudsieve/box_buffer.hpp"
#include "cloudsieve/cloud.hpp"
#include "cloudsieve/files.hpp"
#include "cloudsieve/frames.hpp"
#include "cloudsieve/picture.hpp"
#include "cloudsieve/rasters.hpp"
#include "cloudsieve/scene.hpp"
#include "cloudsieve/seamless.hpp"

namespace cloudsieve {
using namespace v1;
}
