#pragma once

#include <memory>

#include "formats/reader.hpp"

namespace cloudsieve::formats {

/// For any recording, whose files say themselves which storage they are.
Reader open_frames(const OpenRequest& request);

std::unique_ptr<ros::Storage> open_bag(const ros::StorageRequest& request);
std::unique_ptr<ros::Storage> open_mcap(const ros::StorageRequest& request);
std::unique_ptr<ros::Storage> open_sqlite(const ros::StorageRequest& request);

}  // namespace cloudsieve::formats
