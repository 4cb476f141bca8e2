#pragma once

#include "formats/format.hpp"

namespace cloudsieve::formats {

bool starts_like_pcd(std::string_view start);
Reader open_pcd(const OpenRequest& request);
std::unique_ptr<Writer> pcd_writer(const WriteRequest& request);

}  // namespace cloudsieve::formats
