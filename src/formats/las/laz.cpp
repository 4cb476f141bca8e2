#include "formats/las/laz.hpp"

#include <algorithm>
#include <memory>
#include <sstream>

#include "core/error.hpp"
#include "formats/las/fields.hpp"

// Last, because it says `using namespace std`.
#include <laszip/laszip_api.h>

namespace cloudsieve::formats::las {
namespace {

/// Places in the LASzip VLR. Its items, of three 16-bit numbers each, are the parts of a record.
constexpr std::size_t compressor_at = 0, coder_at = 2, chunk_points_at = 12, item_count_at = 32, items_at = 34;
constexpr std::uint16_t pointwise = 1, pointwise_chunked = 2, layered_chunked = 3;

constexpr std::uint16_t old_wave_item = 9;

struct Item {
  std::uint16_t type;
  std::uint16_t size;
  std::uint16_t layers;
};

std::size_t standard_size(const PointFormat& format) {
  return (format.extended ? 22 : 20) + 8 * format.time + 6 * format.colour + 2 * format.nir + 29 * format.wave;
}

std::vector<Item> items_of(const PointFormat& format, std::size_t record_size) {
  const auto extra = static_cast<std::uint16_t>(record_size - standard_size(format));
  std::vector<Item> items{format.extended ? Item{10, 30, 9} : Item{6, 20, 0}};
  if (format.time && !format.extended) items.push_back({7, 8, 0});
  if (format.colour) items.push_back(format.nir ? Item{12, 8, 2} : format.extended ? Item{11, 6, 1} : Item{8, 6, 0});
  if (format.wave) items.push_back(format.extended ? Item{13, 29, 1} : Item{old_wave_item, 29, 0});
  if (extra != 0) items.push_back(format.extended ? Item{14, extra, extra} : Item{0, extra, 0});
  return items;
}

/// A LASzip reader or writer, with its one point.
class Laszip {
 public:
  Laszip() {
    if (laszip_create(&handle_) != 0) throw std::bad_alloc();
    laszip_get_point_pointer(handle_, &point_);
  }
  ~Laszip() {
    // It refuses to be destroyed while open, and closing what is not open does nothing.
    laszip_close_reader(handle_);
    laszip_close_writer(handle_);
    laszip_destroy(handle_);
  }
  Laszip(const Laszip&) = delete;
  Laszip& operator=(const Laszip&) = delete;

  [[nodiscard]] laszip_POINTER get() const { return handle_; }
  [[nodiscard]] laszip_point& point() const { return *point_; }

  void check(laszip_I32 status) const {
    if (status == 0) return;
    laszip_CHAR* message = nullptr;
    laszip_get_error(handle_, &message);
    throw Error("LASzip failed: {}", message != nullptr ? message : "no cause given");
  }

  void prepare_to_write(const Header& header) const {
    check(laszip_request_native_extension(handle_, 1));
    check(laszip_set_point_type_and_size(handle_, header.point_format(), header.get(at::record_size)));
    check(laszip_set_chunk_size(handle_, written_chunk_points));
  }

 private:
  laszip_POINTER handle_ = nullptr;
  laszip_point* point_ = nullptr;
};

/// Calls `copy(field, place in the record, size)` for each part that LASzip's point holds just as the record does.
template <class Copy>
void each_plain_part(const PointFormat& format, std::size_t record_size, laszip_point& point, Copy copy) {
  std::size_t place = 0;
  const auto part = [&](void* field, std::size_t size) { copy(field, std::exchange(place, place + size), size); };
  if (format.extended) {
    part(&point, 14);
    place += 2;
    part(&point.extended_classification, 1);
    part(&point.user_data, 1);
    part(&point.extended_scan_angle, 2);
    part(&point.point_source_ID, 2);
  } else {
    part(&point, 20);
  }
  if (format.time) part(&point.gps_time, 8);
  if (format.colour) part(point.rgb, 6);
  if (format.nir) part(&point.rgb[3], 2);
  if (format.wave) part(point.wave_packet, 29);
  if (place < record_size) part(point.extra_bytes, record_size - place);
}

void to_record(const PointFormat& format, std::size_t record_size, laszip_point& point, char* record) {
  each_plain_part(format, record_size, point,
                  [=](void* field, std::size_t place, std::size_t size) { std::memcpy(record + place, field, size); });
  if (!format.extended) return;
  record[14] = static_cast<char>(point.extended_return_number | point.extended_number_of_returns << 4);
  record[15] = static_cast<char>(point.extended_classification_flags | point.extended_scanner_channel << 4 |
                                 point.scan_direction_flag << 6 | point.edge_of_flight_line << 7);
}

void from_record(const PointFormat& format, std::size_t record_size, const char* record, laszip_point& point) {
  each_plain_part(format, record_size, point,
                  [=](void* field, std::size_t place, std::size_t size) { std::memcpy(field, record + place, size); });
  if (!format.extended) return;
  const auto returns = load<std::uint8_t>(record + 14);
  const auto flags = load<std::uint8_t>(record + 15);
  point.extended_point_type = 1;
  point.extended_return_number = returns & 15;
  point.extended_number_of_returns = returns >> 4;
  point.extended_classification_flags = flags & 15;
  point.extended_scanner_channel = (flags >> 4) & 3;
  point.scan_direction_flag = (flags >> 6) & 1;
  point.edge_of_flight_line = flags >> 7;
  // LASzip wants these in their old places too.
  point.synthetic_flag = flags & 1;
  point.keypoint_flag = (flags >> 1) & 1;
  point.withheld_flag = (flags >> 2) & 1;
  point.classification = point.extended_classification < 32 ? point.extended_classification : 0;
}

}  // namespace

Compression::Compression(const Header& header)
    : point_format_(header.point_format()), record_size_(header.get(at::record_size)) {
  const auto records = header.find(laszip_record);
  if (records.empty()) throw Error("the points are marked as compressed, but the LASzip VLR is missing");
  vlr_ = records.front()->data;
  const PointFormat format = PointFormat::numbered(point_format_);
  const std::vector<Item> items = items_of(format, record_size_);
  bool matches =
      vlr_.size() >= items_at + 6 * items.size() && load<std::uint16_t>(&vlr_[item_count_at]) == items.size();
  for (std::size_t i = 0; matches && i < items.size(); ++i) {
    const auto [type, size, version] = load<std::array<std::uint16_t, 3>>(&vlr_[items_at + 6 * i]);
    const bool known = format.extended ? version == 3 || version == 4 : version == 1 || version == 2;
    matches = type == items[i].type && size == items[i].size && known;
    // This item has only a version 1, which laz-rs, under laspy, labels 2.
    if (type == old_wave_item) store<std::uint16_t>(&vlr_[items_at + 6 * i + 4], 1);
    layers_ += items[i].layers;
  }
  if (matches && load<std::uint16_t>(&vlr_[coder_at]) != 0) matches = false;
  if (matches) {
    const auto compressor = load<std::uint16_t>(&vlr_[compressor_at]);
    matches =
        format.extended ? compressor == layered_chunked : compressor == pointwise || compressor == pointwise_chunked;
  }
  if (!matches) {
    throw Error(
        "the LASzip VLR is corrupt, or newer than LASzip 3.4: it does not describe point format {} with {} bytes a "
        "point",
        point_format_, record_size_);
  }
  vlr_.resize(items_at + 6 * items.size());
}

bool Compression::chunked() const { return load<std::uint16_t>(&vlr_[compressor_at]) != pointwise; }

std::uint32_t Compression::chunk_points() const {
  const auto points = load<std::uint32_t>(&vlr_[chunk_points_at]);
  return points == ~0U ? 0 : points;
}

std::optional<std::uint32_t> Compression::stated_points(std::string_view chunk) const {
  if (layers_ == 0 || chunk.size() < record_size_ + 4) return std::nullopt;
  return load<std::uint32_t>(&chunk[record_size_]);
}

// LASzip trusts the sizes of the layers. It also reads outside its tables if a coded stream starts with the one value
// that lies outside the coder's range, as in erased flash memory.
bool Compression::is_safe_for_laszip(std::string_view chunk) const {
  const auto starts_in_range = [&](std::size_t start, std::size_t size) {
    return start <= chunk.size() && chunk.substr(start, std::min<std::size_t>(size, 4)) != "\xFF\xFF\xFF\xFF";
  };
  // After its first record, a chunk has one stream, or else its count, the size of each layer, and the layers.
  if (layers_ == 0) return starts_in_range(record_size_, 4);
  std::uint64_t start = record_size_ + 4 + 4 * layers_;
  for (std::size_t i = 0; i < layers_ && start <= chunk.size(); ++i) {
    const auto size = load<std::uint32_t>(&chunk[record_size_ + 4 + 4 * i]);
    if (!starts_in_range(start, size)) return false;
    start += size;
  }
  return start <= chunk.size();
}

std::optional<std::size_t> Compression::decode(std::string_view chunk, std::uint32_t count,
                                               const std::function<void(const char*, std::size_t)>& take) const {
  if (!is_safe_for_laszip(chunk)) return std::nullopt;

  // LASzip reads only whole files, so the chunk becomes one. A table offset that points at itself means "no table".
  Header header = blank_header(4);
  header.set(at::point_format, point_format_ | compressed_bit);
  header.set(at::record_size, record_size_);
  header.set(at::count, count);
  header.vlrs.push_back(make_vlr(laszip_record, "", vlr_));
  store(&header.vlrs[0].data[chunk_points_at], count);
  std::string file = header.bytes();
  if (chunked()) append<std::uint64_t>(file, file.size());
  const std::size_t start = file.size();
  std::istringstream stream(std::move(file.append(chunk)));

  const Laszip reader;
  laszip_BOOL compressed = 0;
  reader.check(laszip_open_reader_stream(reader.get(), stream, &compressed));
  const PointFormat format = PointFormat::numbered(point_format_);
  const std::size_t run = std::min<std::size_t>(count, 512);
  std::string records(run * record_size_, '\0');
  for (std::size_t done = 0; done < count; done += run) {
    const std::size_t length = std::min(run, count - done);
    for (std::size_t i = 0; i < length; ++i) {
      if (laszip_read_point(reader.get()) != 0) return std::nullopt;
      to_record(format, record_size_, reader.point(), &records[i * record_size_]);
    }
    take(records.data(), length);
  }
  if (!stream) return std::nullopt;
  return static_cast<std::size_t>(stream.tellg()) - start;
}

Vlr compression_vlr(const Header& header) {
  const Laszip writer;
  writer.prepare_to_write(header);
  laszip_U8* bytes = nullptr;
  laszip_U32 size = 0;
  writer.check(laszip_create_laszip_vlr(writer.get(), &bytes, &size));
  std::string data(bytes + vlr_head_size, bytes + size);
  store<std::uint32_t>(&data[chunk_points_at], written_chunk_points);
  return make_vlr(laszip_record, "LASzip", std::move(data));
}

std::string encode_chunk(const Header& header, std::string_view records) {
  std::ostringstream stream;
  {
    const Laszip writer;
    writer.prepare_to_write(header);
    writer.check(laszip_open_writer_stream(writer.get(), stream, /*compress=*/1, /*do_not_write_header=*/1));
    const PointFormat format = PointFormat::numbered(header.point_format());
    const std::size_t record_size = header.get(at::record_size);
    for (std::size_t start = 0; start < records.size(); start += record_size) {
      from_record(format, record_size, &records[start], writer.point());
      writer.check(laszip_write_point(writer.get()));
    }
    writer.check(laszip_close_writer(writer.get()));
  }
  // It wrote the offset of a chunk table, the chunk, and that table.
  const std::string_view written = stream.view();
  return std::string(written.substr(8, load<std::uint64_t>(written.data()) - 8));
}

}  // namespace cloudsieve::formats::las
