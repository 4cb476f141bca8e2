#include "formats/las/laz.hpp"

#include <array>
#include <vector>

#include "core/error.hpp"
#include "formats/las/fields.hpp"
#include "formats/las/laszip.hpp"
#include "formats/laz/chunk.hpp"

namespace cloudsieve::formats::las {
namespace {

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

std::optional<laz::Layout> own_layout(const PointFormat& format, std::size_t record_size, const std::string& vlr) {
  const auto version = load<std::uint16_t>(&vlr[items_at + 4]);
  for (std::size_t at = items_at + 4; at < vlr.size(); at += 6) {
    if (load<std::uint16_t>(&vlr[at]) != version) return std::nullopt;
  }
  if (format.wave || version == 1) return std::nullopt;
  return laz::Layout({.record_size = static_cast<std::uint32_t>(record_size),
                      .extra_bytes = static_cast<std::uint32_t>(record_size - standard_size(format)),
                      .layered = format.extended,
                      .time = format.time,
                      .colour = format.colour,
                      .infrared = format.nir,
                      .version_4 = version == 4});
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
    using enum Compressor;
    const auto compressor = load<Compressor>(&vlr_[compressor_at]);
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
  layout_ = own_layout(format, record_size_, vlr_);
}

bool Compression::chunked() const { return load<Compressor>(&vlr_[compressor_at]) != Compressor::pointwise; }

std::uint32_t Compression::chunk_points() const {
  const auto points = load<std::uint32_t>(&vlr_[chunk_points_at]);
  return points == ~0U ? 0 : points;
}

std::optional<std::uint32_t> Compression::stated_points(std::string_view chunk) const {
  if (layers_ == 0 || chunk.size() < record_size_ + 4) return std::nullopt;
  return load<std::uint32_t>(&chunk[record_size_]);
}

void Compression::decode_only(const RecordLayout& fields) {
  std::vector<bool> wanted(record_size_);
  for (const Slot& slot : fields.slots)
    std::fill_n(wanted.begin() + slot.offset, size_of(slot.field.encoding.type), true);
  if (layout_) layout_->decode_only(wanted);
}

std::optional<std::size_t> Compression::decode(std::string_view chunk, std::uint32_t count,
                                               const std::function<void(const char*, std::size_t)>& take) const {
  return layout_ ? laz::decode_chunk(*layout_, chunk, count, take)
                 : laszip_decode(vlr_, point_format_, record_size_, layers_, chunk, count, take);
}

std::string Compression::encode(std::string_view records) const {
  return layout_ ? laz::encode_chunk(*layout_, records) : laszip_encode(point_format_, record_size_, records);
}

Vlr compression_vlr(const Header& header, std::uint32_t chunk_points) {
  std::string data = laszip_vlr(header.point_format(), header.get(at::record_size));
  store<std::uint32_t>(&data[chunk_points_at], chunk_points != 0 ? chunk_points : ~0U);
  return make_vlr(laszip_record, "LASzip", std::move(data));
}

}  // namespace cloudsieve::formats::las
