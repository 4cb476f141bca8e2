#include "formats/las/laszip.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "core/error.hpp"
#include "formats/las/fields.hpp"

// Last, because it says `using namespace std`.
#include <laszip/laszip_api.h>

namespace cloudsieve::formats::las {
namespace {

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

  void prepare_to_write(int point_format, std::size_t record_size) const {
    check(laszip_request_native_extension(handle_, 1));
    check(laszip_set_point_type_and_size(handle_, point_format, record_size));
    check(laszip_set_chunk_size(handle_, INT32_MAX));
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

// LASzip trusts the sizes of the layers. It also reads outside its tables if a coded stream starts with the one value
// that lies outside the coder's range, as in erased flash memory.
bool is_safe(std::string_view chunk, std::size_t record_size, std::size_t layers) {
  const auto starts_in_range = [&](std::size_t start, std::size_t size) {
    return start <= chunk.size() && chunk.substr(start, std::min<std::size_t>(size, 4)) != "\xFF\xFF\xFF\xFF";
  };
  // After its first record, a chunk has one stream, or else its count, the size of each layer, and the layers.
  if (layers == 0) return starts_in_range(record_size, 4);
  std::uint64_t start = record_size + 4 + 4 * layers;
  for (std::size_t i = 0; i < layers && start <= chunk.size(); ++i) {
    const auto size = load<std::uint32_t>(&chunk[record_size + 4 + 4 * i]);
    if (!starts_in_range(start, size)) return false;
    start += size;
  }
  return start <= chunk.size();
}

}  // namespace

std::string laszip_vlr(int point_format, std::size_t record_size) {
  const Laszip writer;
  writer.prepare_to_write(point_format, record_size);
  laszip_U8* bytes = nullptr;
  laszip_U32 size = 0;
  writer.check(laszip_create_laszip_vlr(writer.get(), &bytes, &size));
  return {bytes + vlr_head_size, bytes + size};
}

std::optional<std::size_t> laszip_decode(const std::string& vlr, int point_format, std::size_t record_size,
                                         std::size_t layers, std::string_view chunk, std::uint32_t count,
                                         const std::function<void(const char*, std::size_t)>& take) {
  if (!is_safe(chunk, record_size, layers)) return std::nullopt;

  // LASzip reads only whole files, so the chunk becomes one. A table offset that points at itself means "no table".
  Header header = blank_header(4);
  header.set(at::point_format, point_format | compressed_bit);
  header.set(at::record_size, record_size);
  header.set(at::count, count);
  header.vlrs.push_back(make_vlr(laszip_record, "", vlr));
  store(&header.vlrs[0].data[chunk_points_at], count);
  std::string file = header.bytes();
  if (load<Compressor>(&vlr[compressor_at]) != Compressor::pointwise) append<std::uint64_t>(file, file.size());
  const std::size_t start = file.size();
  std::istringstream stream(std::move(file.append(chunk)));

  const Laszip reader;
  laszip_BOOL compressed = 0;
  reader.check(laszip_open_reader_stream(reader.get(), stream, &compressed));
  const PointFormat format = PointFormat::numbered(point_format);
  const std::size_t run = std::min<std::size_t>(count, 512);
  std::string records(run * record_size, '\0');
  for (std::size_t done = 0; done < count; done += run) {
    const std::size_t length = std::min(run, count - done);
    for (std::size_t i = 0; i < length; ++i) {
      if (laszip_read_point(reader.get()) != 0) return std::nullopt;
      to_record(format, record_size, reader.point(), &records[i * record_size]);
    }
    take(records.data(), length);
  }
  if (!stream) return std::nullopt;
  return static_cast<std::size_t>(stream.tellg()) - start;
}

std::string laszip_encode(int point_format, std::size_t record_size, std::string_view records) {
  std::ostringstream stream;
  {
    const Laszip writer;
    writer.prepare_to_write(point_format, record_size);
    writer.check(laszip_open_writer_stream(writer.get(), stream, /*compress=*/1, /*do_not_write_header=*/1));
    const PointFormat format = PointFormat::numbered(point_format);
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
