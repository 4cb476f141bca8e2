#pragma once

#include "formats/format.hpp"

namespace cloudsieve::formats {

Reader open_kitti(const OpenRequest& request);

}  // namespace cloudsieve::formats
