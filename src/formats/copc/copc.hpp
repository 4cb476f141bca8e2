#pragma once

#include "formats/format.hpp"

namespace cloudsieve::formats {

std::unique_ptr<Writer> copc_writer(const WriteRequest& request);

}  // namespace cloudsieve::formats
