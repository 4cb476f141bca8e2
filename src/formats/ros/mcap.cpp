// MCAP, version 0: https://mcap.dev/spec
#include "formats/ros/chunked.hpp"
#include "formats/ros/cursor.hpp"
#include "formats/ros/ros.hpp"

namespace cloudsieve::formats {
namespace ros {
namespace {

constexpr std::string_view signature = "\x89MCAP0\r\n";

enum Op : std::uint8_t { invalid = 0, footer = 2, schema = 3, channel = 4, message = 5, chunk = 6, message_index = 7 };

Nanoseconds time_of(std::uint64_t time) { return static_cast<Nanoseconds>(std::min<std::uint64_t>(time, latest_time)); }

Record record_at(Region& region, std::uint64_t offset) {
  constexpr std::size_t longest_header = 256;
  constexpr std::uint64_t beyond_any_file = std::uint64_t{1} << 62;
  Cursor cursor(region.view_up_to(offset, longest_header));
  const auto op = cursor.number<std::uint8_t>();
  const std::uint64_t length = std::min(cursor.number<std::uint64_t>(), beyond_any_file);
  Record record{.next = offset + cursor.place() + length};
  // A later version may add fields after contents that have a length of their own.
  std::optional<std::uint64_t> own_size;
  switch (op) {
    case invalid: throw Error("its opcode is 0");
    case footer: record.kind = Record::Kind::footer; break;
    case schema: record.kind = Record::Kind::schema; break;
    case channel: record.kind = Record::Kind::channel; break;
    case message:
      record.kind = Record::Kind::message;
      record.channel = cursor.number<std::uint16_t>();
      cursor.take(4);  // The sequence number.
      record.time = time_of(cursor.number<std::uint64_t>());
      cursor.take(8);  // When it was published.
      break;
    case chunk:
      record.kind = Record::Kind::chunk;
      cursor.take(16);  // Its first and last times.
      record.plain_size = cursor.number<std::uint64_t>();
      record.crc = cursor.number<std::uint32_t>();
      record.compression = cursor.name();
      own_size = cursor.number<std::uint64_t>();
      break;
    case message_index:
      record.kind = Record::Kind::index;
      record.channel = cursor.number<std::uint16_t>();
      own_size = cursor.number<std::uint32_t>();
      break;
    default: break;
  }
  record.data = offset + cursor.place();
  if (record.data > record.next || own_size > record.next - record.data) throw Error("it is shorter than its fields");
  record.size = own_size.value_or(record.next - record.data);
  return record;
}

void define(const Record& record, std::string_view contents, Definitions& definitions) {
  Cursor cursor(contents);
  const auto id = cursor.number<std::uint16_t>();
  if (record.kind == Record::Kind::schema) {
    definitions.schema_names.try_emplace(id, cursor.name());
    return;
  }
  const auto schema_id = cursor.number<std::uint16_t>();
  Channel defined{.topic = cursor.name(), .encoding = cursor.name()};
  if (definitions.channels.try_emplace(id, std::move(defined)).second && schema_id != 0)
    definitions.schema_of_channel[id] = schema_id;
}

Entry entry_at(const char* bytes) { return {time_of(load<std::uint64_t>(bytes)), load<std::uint64_t>(bytes + 8)}; }

}  // namespace
}  // namespace ros

std::unique_ptr<ros::Storage> open_mcap(const ros::StorageRequest& request) {
  using namespace ros;
  if (const std::string start = request.file.read_up_to(0, signature.size()); start != signature)
    throw Error("it starts with {}, and only version 0 of MCAP is read", excerpt(start));
  return open_chunked(request, {record_at, define, 16, entry_at}, signature.size());
}

}  // namespace cloudsieve::formats
