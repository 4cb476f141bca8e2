#pragma once

#include "formats/format.hpp"

namespace cloudsieve::formats {

Reader open_e57(const OpenRequest& request);

}  // namespace cloudsieve::formats
