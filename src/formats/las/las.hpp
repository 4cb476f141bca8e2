#pragma once

#include "formats/format.hpp"

namespace cloudsieve::formats {

Reader open_las(const OpenRequest& request);
std::unique_ptr<Writer> las_writer(const WriteRequest& request);
std::unique_ptr<Writer> laz_writer(const WriteRequest& request);

}  // namespace cloudsieve::formats
