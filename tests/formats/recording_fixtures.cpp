#include "formats/recording_fixtures.hpp"

#include <bzlib.h>
#include <lz4frame.h>
#include <sqlite3.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <map>
#include <span>

#include "core/error.hpp"

namespace cloudsieve {
namespace {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr std::int64_t second = 1'000'000'000;

std::string counted(const std::string& bytes) { return bytes_of(static_cast<U32>(bytes.size())) + bytes; }

class Serialiser {
 public:
  explicit Serialiser(Wire wire) : wire_(wire) {}

  template <class... T>
  Serialiser& put(T... values) {
    (put_one(bytes_of(values)), ...);
    return *this;
  }
  Serialiser& array(const std::string& bytes) {
    put(static_cast<U32>(bytes.size())).body_ += bytes;
    return *this;
  }
  Serialiser& text(const std::string& words) { return array(wire_ == Wire::ros1 ? words : words + '\0'); }
  Serialiser& header(std::int64_t stamp, const std::string& frame) {
    if (wire_ == Wire::ros1) put(U32{7});
    return put(static_cast<U32>(stamp / second), static_cast<U32>(stamp % second)).text(frame);
  }
  [[nodiscard]] std::string bytes() const {
    return wire_ == Wire::ros1 ? body_ : std::string{0, static_cast<char>(wire_ == Wire::cdr), 0, 0} + body_;
  }

 private:
  void put_one(std::string value) {
    while (wire_ != Wire::ros1 && body_.size() % value.size() != 0) body_ += '\0';
    if (wire_ == Wire::cdr_big_endian) std::ranges::reverse(value);
    body_ += value;
  }

  Wire wire_;
  std::string body_;
};

std::string ros2_type(std::string type) { return type.insert(type.find('/'), "/msg"); }

/// Numbers the topics from 1, in the order that they come.
struct Topics {
  std::map<std::string, U32> ids;

  bool is_new(const Logged& message) { return ids.emplace(message.topic, ids.size() + 1).second; }
};

std::string bag_record(std::uint8_t op, const std::map<std::string, std::string>& fields, const std::string& data) {
  std::string header = counted("op=" + bytes_of(op));
  for (const auto& [name, value] : fields) header += counted(fmt::format("{}={}", name, value));
  return counted(header) + counted(data);
}

std::string mcap_record(std::uint8_t op, const std::string& contents) {
  return bytes_of(op, U64{contents.size()}) + contents;
}

std::vector<std::span<const Logged>> in_chunks(std::span<const Logged> messages, std::size_t size) {
  std::vector<std::span<const Logged>> chunks;
  for (; !messages.empty(); messages = messages.subspan(chunks.back().size()))
    chunks.push_back(messages.first(size == 0 ? messages.size() : std::min(size, messages.size())));
  return chunks;
}

}  // namespace

CloudMessage& CloudMessage::add(float x, float y, float z) {
  data += bytes_of(x, y, z);
  row_step = 12 * ++width;
  return *this;
}

Logged CloudMessage::logged(Wire wire, const std::string& topic) const {
  Serialiser message(wire);
  message.header(stamp, frame_id).put(height, width, static_cast<U32>(fields.size()));
  for (const PointField& field : fields) message.text(field.name).put(field.offset, field.datatype, field.count);
  message.put(is_bigendian, point_step, row_step).array(data).put(false);
  return {topic, "sensor_msgs/PointCloud2", stamp, message.bytes()};
}

Logged transform_message(Wire wire, const std::string& topic, std::int64_t stamp, const std::string& parent,
                         const std::string& child, const std::array<double, 7>& pose) {
  Serialiser message(wire);
  message.put(U32{1}).header(stamp, parent).text(child);
  for (const double number : pose) message.put(number);
  return {topic, "tf2_msgs/TFMessage", stamp, message.bytes()};
}

std::string compressed(const std::string& method, const std::string& bytes) {
  if (method.empty()) return bytes;
  std::string packed(2 * bytes.size() + 1024, '\0');
  std::size_t size = 0;
  if (method == "zstd") size = ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1);
  if (method == "lz4") size = LZ4F_compressFrame(packed.data(), packed.size(), bytes.data(), bytes.size(), nullptr);
  if (method == "bz2") {
    auto room = static_cast<unsigned>(packed.size());
    BZ2_bzBuffToBuffCompress(packed.data(), &room, std::string(bytes).data(), bytes.size(), 1, 0, 0);
    size = room;
  }
  return packed.substr(0, size);
}

std::string bag_file(const std::vector<Logged>& messages, const Chunking& chunking) {
  Topics topics;
  std::string body;
  std::string connections;
  for (const auto chunk : in_chunks(messages, chunking.messages)) {
    std::string records;
    std::map<U32, std::string> indexes;
    for (const Logged& message : chunk) {
      const bool is_new = topics.is_new(message);
      const U32 id = topics.ids[message.topic];
      if (is_new) {
        const std::string record =
            bag_record(7, {{"conn", bytes_of(id)}, {"topic", message.topic}}, counted("type=" + message.type));
        records += record;
        connections += record;
      }
      const std::string time =
          bytes_of(static_cast<U32>(message.time / second), static_cast<U32>(message.time % second));
      indexes[id] += time + bytes_of(static_cast<U32>(records.size()));
      records += bag_record(2, {{"conn", bytes_of(id)}, {"time", time}}, message.bytes);
    }
    body += bag_record(5,
                       {{"compression", chunking.compression.empty() ? "none" : chunking.compression},
                        {"size", bytes_of(static_cast<U32>(records.size()))}},
                       compressed(chunking.compression, records));
    for (const auto& [id, entries] : indexes) {
      const std::string count = bytes_of(static_cast<U32>(entries.size() / 12));
      if (chunking.indexed)
        body += bag_record(4, {{"ver", bytes_of(1)}, {"conn", bytes_of(id)}, {"count", count}}, entries);
    }
  }
  const auto start = [](U64 index) {
    return "#ROSBAG V2.0\n" + bag_record(3, {{"index_pos", bytes_of(index)}}, std::string(48, ' '));
  };
  return start(start(0).size() + body.size()) + body + connections;
}

std::string mcap_file(const std::vector<Logged>& messages, Wire wire, const Chunking& chunking) {
  const std::string signature = "\x89MCAP0\r\n";
  Topics topics;
  std::string file = signature + mcap_record(1, counted("") + counted("test"));
  std::string summary;
  for (const auto chunk : in_chunks(messages, chunking.messages)) {
    std::string records;
    std::map<U16, std::string> indexes;
    for (const Logged& message : chunk) {
      const bool is_new = topics.is_new(message);
      const auto id = static_cast<U16>(topics.ids[message.topic]);
      if (is_new) {
        const std::string type = wire == Wire::ros1 ? message.type : ros2_type(message.type);
        const std::string both = mcap_record(3, bytes_of(id) + counted(type) + counted("") + counted("")) +
                                 mcap_record(4, bytes_of(id, id) + counted(message.topic) +
                                                    counted(wire == Wire::ros1 ? "ros1" : "cdr") + counted(""));
        records += both;
        summary += both;
      }
      indexes[id] += bytes_of(message.time, U64{records.size()});
      records += mcap_record(5, bytes_of(id, U32{0}, message.time, U64{0}) + message.bytes);
    }
    if (chunking.messages == 0) {
      file += records;
      continue;
    }
    // Without a checksum, a mutation of an uncompressed chunk reaches the messages.
    const U32 crc =
        chunking.compression.empty() ? 0 : crc32_z(0, reinterpret_cast<const Bytef*>(records.data()), records.size());
    const std::string packed = compressed(chunking.compression, records);
    file += mcap_record(6, bytes_of(chunk.front().time, chunk.back().time, U64{records.size()}, crc) +
                               counted(chunking.compression) + bytes_of(U64{packed.size()}) + packed);
    for (const auto& [id, entries] : indexes)
      file += chunking.indexed ? mcap_record(7, bytes_of(id) + counted(entries)) : "";
  }
  file += mcap_record(15, bytes_of(U32{0}));
  const U64 summary_start = chunking.indexed ? file.size() : 0;
  return file + (chunking.indexed ? summary : "") + mcap_record(2, bytes_of(summary_start, U64{0}, U32{0})) + signature;
}

std::string db3_file(const std::vector<Logged>& messages, const std::string& then) {
  std::string sql =
      "PRAGMA page_size = 512;"
      "CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT, serialization_format TEXT);"
      "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);";
  Topics topics;
  for (const Logged& message : messages) {
    if (topics.is_new(message))
      sql += fmt::format("INSERT INTO topics VALUES(NULL, '{}', '{}', 'cdr');", message.topic, ros2_type(message.type));
    sql += fmt::format("INSERT INTO messages VALUES(NULL, {}, {}, x'", topics.ids[message.topic], message.time);
    for (const char byte : message.bytes) sql += fmt::format("{:02x}", byte & 0xFF);
    sql += "');";
  }
  sqlite3* database = nullptr;
  sqlite3_open(":memory:", &database);
  if (sqlite3_exec(database, (sql + then).c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
    throw std::logic_error(sqlite3_errmsg(database));
  sqlite3_int64 size = 0;
  unsigned char* bytes = sqlite3_serialize(database, "main", &size, 0);
  std::string file(bytes, bytes + size);
  sqlite3_free(bytes);
  sqlite3_close(database);
  return file;
}

std::vector<Logged> short_drive(Wire wire, int frames) {
  std::vector<Logged> messages{
      transform_message(wire, "/tf_static", 99 * second, "base", "/lidar", {0, 0, 2, 0, 0, 0, 1})};
  for (int i = 0; i < frames; ++i) {
    const std::int64_t stamp = (100 + i) * second;
    const auto x = static_cast<float>(i);
    messages.push_back(transform_message(wire, "/tf", stamp, "/map", "base", {10.0 * i, 0, 0, 0, 0, 0, 1}));
    messages.push_back(CloudMessage{stamp}.add(x, 0, 1).add(x, 1, 1).logged(wire));
  }
  return messages;
}

std::vector<SampleFile> sample_recordings() {
  const std::vector<Logged> ros1 = short_drive(Wire::ros1);
  const std::vector<Logged> cdr = short_drive(Wire::cdr);
  std::vector<Logged> packed = cdr;
  for (Logged& message : packed) message.bytes = compressed("zstd", message.bytes);
  return {{"plain.bag", bag_file(ros1)},
          {"bz2.bag", bag_file(ros1, {"bz2"})},
          {"lz4.bag", bag_file(ros1, {"lz4"})},
          {"unindexed.bag", bag_file(ros1, {.indexed = false})},
          {"plain.mcap", mcap_file(cdr, Wire::cdr)},
          {"zstd.mcap", mcap_file(cdr, Wire::cdr, {"zstd"})},
          {"ros1.mcap", mcap_file(ros1, Wire::ros1, {"lz4", 4, false})},
          {"loose.mcap", mcap_file(short_drive(Wire::cdr_big_endian), Wire::cdr, {.messages = 0})},
          {"messages.mcap", mcap_file(packed, Wire::cdr)},
          {"file.mcap.zstd", compressed("zstd", mcap_file(cdr, Wire::cdr))},
          {"plain.db3", db3_file(cdr)},
          {"messages.db3", db3_file(packed)},
          {"file.db3.zstd", compressed("zstd", db3_file(cdr))}};
}

Table load_frames(const std::string& name, std::string_view bytes, const FrameChoice& choice) {
  const ScratchDir folder;
  return read_cloud({{folder.write(name, bytes)}}, {.choice = choice});
}

}  // namespace cloudsieve
