#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "formats/fixtures.hpp"

// Small recordings, put together byte by byte from each format's description.
namespace cloudsieve {

enum class Wire : std::uint8_t { ros1, cdr, cdr_big_endian };

struct Logged {
  std::string topic;
  std::string type;  ///< "sensor_msgs/PointCloud2"
  std::int64_t time;
  std::string bytes;
};

struct CloudMessage {
  struct PointField {
    std::string name;
    std::uint32_t offset;
    std::uint8_t datatype = 7;
    std::uint32_t count = 1;
  };

  std::int64_t stamp = 0;
  std::string frame_id = "lidar";
  std::uint32_t height = 1;
  std::uint32_t width = 0;
  std::vector<PointField> fields{{"x", 0}, {"y", 4}, {"z", 8}};
  bool is_bigendian = false;
  std::uint32_t point_step = 12;
  std::uint32_t row_step = 0;
  std::string data;

  /// A point of the usual fields.
  CloudMessage& add(float x, float y, float z);
  /// As logged at its stamp.
  [[nodiscard]] Logged logged(Wire wire, const std::string& topic = "/points") const;
};

/// `pose` is x, y, z and then the quaternion's x, y, z, w.
Logged transform_message(Wire wire, const std::string& topic, std::int64_t stamp, const std::string& parent,
                         const std::string& child, const std::array<double, 7>& pose);

struct Chunking {
  std::string compression;   ///< Empty for none.
  std::size_t messages = 3;  ///< In each chunk. With 0, MCAP has no chunks.
  bool indexed = true;
};

std::string bag_file(const std::vector<Logged>& messages, const Chunking& chunking = {});
std::string mcap_file(const std::vector<Logged>& messages, Wire wire, const Chunking& chunking = {});
/// `then` is SQL that is run on it last.
std::string db3_file(const std::vector<Logged>& messages, const std::string& then = "");
std::string compressed(const std::string& method, const std::string& bytes);

/// Frame i is at 100 + i seconds, with the points (i, 0, 1) and (i, 1, 1), and its sensor is at (10 i, 0, 2) in "map".
std::vector<Logged> short_drive(Wire wire, int frames = 4);
/// That drive in every storage and compression. They seed the mutation test and the fuzzers.
std::vector<SampleFile> sample_recordings();

Table load_frames(const std::string& name, std::string_view bytes,
                  const FrameChoice& choice = {.frames = FrameRange{}});

}  // namespace cloudsieve
