#pragma once

#include "formats/format.hpp"

namespace cloudsieve::formats {

Reader open_kitti(const OpenRequest& request);
std::optional<FirstRows> first_kitti_rows(const OpenRequest& request);
std::unique_ptr<Writer> kitti_writer(const WriteRequest& request);

}  // namespace cloudsieve::formats
