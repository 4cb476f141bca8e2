// ROS 1's bag, version 2.0: https://wiki.ros.org/Bags/Format/2.0
#include "formats/ros/chunked.hpp"
#include "formats/ros/cursor.hpp"
#include "formats/ros/ros.hpp"

namespace cloudsieve::formats {
namespace ros {
namespace {

constexpr std::string_view signature = "#ROSBAG V2.0\n";

enum Op : std::uint8_t { message_data = 2, bag_header = 3, index_data = 4, chunk = 5, connection = 7 };

/// A record's header, or a connection's: counted strings of the form name=value.
class Fields {
 public:
  explicit Fields(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const {
    for (Cursor cursor(bytes_); cursor.left() > 0;) {
      const std::string_view field = cursor.counted();
      if (field.starts_with(name) && field.substr(name.size()).starts_with('=')) return field.substr(name.size() + 1);
    }
    return std::nullopt;
  }
  [[nodiscard]] std::string_view bytes(std::string_view name) const {
    const auto value = find(name);
    if (!value) throw Error("a header lacks its field \"{}\"", name);
    return *value;
  }
  [[nodiscard]] std::string text(std::string_view name) const { return Cursor::checked_name(bytes(name)); }
  template <class T>
  [[nodiscard]] T number(std::string_view name) const {
    return Cursor(bytes(name)).number<T>();
  }

 private:
  std::string_view bytes_;
};

Nanoseconds time_of(std::array<std::uint32_t, 2> time) { return time[0] * one_second + time[1]; }

/// With the count of the data's bytes that follows it.
std::string_view header_at(Region& region, std::uint64_t offset) {
  const std::uint64_t size = load<std::uint32_t>(region.view(offset, 4).data());
  if (size > max_definition_bytes) {
    throw Error("a header of {} bytes is past the limit of {}", with_commas(size), with_commas(max_definition_bytes));
  }
  return region.view(offset, 4 + size + 4);
}

Record record_at(Region& region, std::uint64_t offset) {
  Cursor cursor(header_at(region, offset));
  const Fields fields(cursor.counted());
  Record record{.size = cursor.number<std::uint32_t>()};
  record.data = offset + cursor.place();
  switch (fields.number<std::uint8_t>("op")) {
    case message_data:
      record.kind = Record::Kind::message;
      record.channel = fields.number<std::uint32_t>("conn");
      record.time = time_of(fields.number<std::array<std::uint32_t, 2>>("time"));
      break;
    case index_data:
      if (fields.number<std::uint32_t>("ver") != 1) break;
      record.kind = Record::Kind::index;
      record.channel = fields.number<std::uint32_t>("conn");
      break;
    case chunk:
      record.kind = Record::Kind::chunk;
      record.plain_size = fields.number<std::uint32_t>("size");
      if (fields.bytes("compression") != "none") record.compression = fields.text("compression");
      // A recorder fills in both sizes when the chunk is done. If it was killed first, the rest of the file is the
      // chunk.
      if (record.size == 0 && record.plain_size == 0) record.size = region.size() - record.data + 1;
      break;
    case connection:
      // The topic that it was recorded under is in the header, so that counts among the contents.
      record.kind = Record::Kind::channel;
      record.size += std::exchange(record.data, offset) - offset;
      break;
    default: break;
  }
  record.next = record.data + record.size;
  return record;
}

void define(const Record& /*record*/, std::string_view contents, Definitions& definitions) {
  Cursor cursor(contents);
  const Fields header(cursor.counted());
  const Fields details(cursor.counted());
  Channel channel{header.text("topic"), details.text("type"), "ros1"};
  definitions.channels.try_emplace(header.number<std::uint32_t>("conn"), std::move(channel));
}

Entry entry_at(const char* bytes) {
  return {time_of(load<std::array<std::uint32_t, 2>>(bytes)), load<std::uint32_t>(bytes + 8)};
}

}  // namespace
}  // namespace ros

std::unique_ptr<ros::Storage> open_bag(const ros::StorageRequest& request) {
  using namespace ros;
  Region file(request.file, 0, request.file.size());
  if (const std::string_view start = file.view_up_to(0, signature.size()); start != signature)
    throw Error("it starts with {}, and only bags of version 2.0 are read; `rosbag fix` converts it", excerpt(start));
  if (file.size() < signature.size() + 80) throw Error("it ends inside its header; it is truncated");
  const Fields header(Cursor(header_at(file, signature.size())).counted());
  if (header.number<std::uint8_t>("op") != bag_header) throw Error("its first record is not a bag's header");
  if (const auto cipher = header.find("encryptor"); cipher && !cipher->empty() && *cipher != "rosbag/NoEncryptor")
    throw Error("it is encrypted; `rosbag decrypt` makes it readable");
  // It stays 0 until the bag is closed.
  const auto index = header.number<std::uint64_t>("index_pos");
  return open_chunked(request, {record_at, define, 12, entry_at}, signature.size(),
                      index != 0 ? std::optional(index) : std::nullopt);
}

}  // namespace cloudsieve::formats
