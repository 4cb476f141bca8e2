#pragma once

#include <glm/gtc/quaternion.hpp>

#include "core/table.hpp"
#include "formats/ros/log.hpp"

// The two types of message that are read. Neither has changed since ROS 1 began, so their schemas are not consulted.
namespace cloudsieve::formats::ros {

struct Header {
  Nanoseconds stamp = 0;
  std::string frame_id;  ///< Without leading slashes.
};

struct PointCloud {
  Header header;
  Table table;  ///< Its fields are in the message's order, with names that differ.
  std::size_t rows = 1;
};

/// A sensor_msgs/PointCloud2.
PointCloud decode_cloud(const Message& message);

/// Where a child frame is in its parent, which is the header's frame.
struct Transform {
  Header header;
  std::string child;
  glm::dvec3 translation;
  glm::dquat rotation;  ///< Of unit length.
};

/// A tf2_msgs/TFMessage. Like tf2, it passes over transforms that are not finite, or join a frame to itself.
std::vector<Transform> decode_transforms(const Message& message);

}  // namespace cloudsieve::formats::ros
