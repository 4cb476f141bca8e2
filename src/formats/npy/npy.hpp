#pragma once

#include "formats/format.hpp"

namespace cloudsieve::formats {

Reader open_npy(const OpenRequest& request);
std::optional<FirstRows> first_npy_rows(const OpenRequest& request);
std::unique_ptr<Writer> npy_writer(const WriteRequest& request);

}  // namespace cloudsieve::formats
