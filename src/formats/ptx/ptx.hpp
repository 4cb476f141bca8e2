#pragma once

#include "formats/reader.hpp"

namespace cloudsieve::formats {

bool starts_like_ptx(std::string_view start);
Reader open_ptx(const OpenRequest& request);

}  // namespace cloudsieve::formats
