#pragma once

#include "formats/format.hpp"

namespace cloudsieve::formats {

bool starts_like_ply(std::string_view start);
Reader open_ply(const OpenRequest& request);
std::unique_ptr<Writer> ply_writer(const WriteRequest& request);

}  // namespace cloudsieve::formats
