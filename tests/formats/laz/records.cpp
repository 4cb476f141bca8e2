#include "formats/laz/records.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <random>
#include <vector>

#include "formats/fixtures.hpp"
#include "formats/las/laszip.hpp"
#include "formats/laz/chunk.hpp"

namespace cloudsieve {

using namespace formats;

namespace {

/// Any number of bits is as likely, and either sign.
std::uint64_t any_step(std::mt19937_64& random, unsigned most_bits) {
  const std::uint64_t size = random() >> (64 - most_bits) >> random() % most_bits;
  const std::uint64_t step = random() % 8 == 0 ? std::bit_floor(size) + random() % 3 - 1 : size;
  return random() % 2 == 0 ? step : -step;
}

class Clocks {
 public:
  explicit Clocks(std::mt19937_64& random) : random_(random) {
    for (std::uint64_t& time : times_) time = random() >> 2;
  }

  std::uint64_t next() {
    switch (random_() % 16) {
      case 0: current_ = random_() % times_.size(); break;
      case 1: step_ = any_step(random_, 24); break;
      case 2: times_[current_] += any_step(random_, 34); break;
      case 3: times_[current_] += step_ * (random_() % 530 - 15); break;
      case 4: times_[current_] += step_ * (random_() % 25 - 12) + step_ / 2; break;
      case 5: times_[current_] = random_() % 20 == 0 ? random_() | std::uint64_t{0x7FF} << 52 : times_[current_]; break;
      default: times_[current_] += step_ + random_() % 2;
    }
    return times_[current_];
  }

 private:
  std::mt19937_64& random_;
  std::array<std::uint64_t, 6> times_;
  std::size_t current_ = 0;
  std::uint64_t step_ = 1000;
};

template <class Decode>
std::optional<std::string> decoded(std::string_view chunk, std::size_t record_size, Decode decode) {
  std::string records;
  const auto taken = decode([&](const char* run, std::size_t count) { records.append(run, count * record_size); });
  return taken == chunk.size() ? std::optional(records) : std::nullopt;
}

}  // namespace

std::size_t ChunkKind::record_size() const { return LasFile{4, format, extra_bytes}.record_size(); }

las::Header ChunkKind::header() const {
  las::Header header = las::blank_header(4);
  header.set(las::at::point_format, format);
  header.set(las::at::record_size, record_size());
  std::string& vlr = header.vlrs.emplace_back(las::compression_vlr(header)).data;
  for (std::size_t at = las::items_at + 4; version_4 && at < vlr.size(); at += 6) vlr[at] = 4;
  return header;
}

laz::Layout ChunkKind::layout() const { return las::Compression(header()).layout().value(); }

std::optional<std::string> ChunkKind::decode(std::string_view chunk, std::uint32_t points) const {
  return decoded(chunk, record_size(), [&](auto take) { return laz::decode_chunk(layout(), chunk, points, take); });
}

std::optional<std::string> ChunkKind::laszip_decode(std::string_view chunk, std::uint32_t points) const {
  const std::size_t layers = format >= 6 ? layout().streams().size() : 0;
  return decoded(chunk, record_size(), [&](auto take) {
    return las::laszip_decode(header().vlrs[0].data, format, record_size(), layers, chunk, points, take);
  });
}

std::string ChunkKind::encode(std::string_view records) const { return laz::encode_chunk(layout(), records); }

std::string ChunkKind::laszip_encode(std::string_view records) const {
  return las::laszip_encode(format, record_size(), records);
}

std::string ChunkKind::wandering_records(std::size_t count, unsigned seed) const {
  std::mt19937_64 random(seed);
  std::vector<unsigned> sizes = format < 6 ? std::vector{4U, 4U, 4U, 2U, 1U, 1U, 1U, 1U, 2U}
                                           : std::vector{4U, 4U, 4U, 2U, 1U, 1U, 1U, 1U, 2U, 2U};
  if (format != 0 && format != 2) sizes.push_back(8);
  const bool has_colour = format == 2 || format == 3 || format >= 7;
  const std::size_t colour_at = record_size() - extra_bytes - (format == 8 ? 8 : 6);
  sizes.insert(sizes.end(), format == 8 ? 4 : has_colour ? 3 : 0, 2);
  sizes.insert(sizes.end(), extra_bytes, 1);
  std::vector<unsigned> rates(sizes.size());  // Changes in 256 points.
  for (unsigned& rate : rates) rate = std::array{0, 2, 60, 200, 256}[random() % 5];
  const unsigned grey_rate = std::array{0, 30, 256}[random() % 3];

  Clocks clocks(random);
  std::string record = random_bytes(record_size(), seed);
  std::string records;
  for (std::size_t point = 0; point < count; ++point) {
    for (std::size_t i = 0, at = 0; i < sizes.size(); at += sizes[i++]) {
      if (random() % 256 >= rates[i]) continue;
      std::uint64_t value = 0;
      std::memcpy(&value, &record[at], sizes[i]);
      value = sizes[i] == 8 ? clocks.next() : value + any_step(random, random() % 4 == 0 ? 8 * sizes[i] : 4);
      std::memcpy(&record[at], &value, sizes[i]);
    }
    if (has_colour && random() % 256 < grey_rate) {
      for (std::size_t i = 2; i < 6; ++i) record[colour_at + i] = record[colour_at + i - 2];
    }
    records += record;
  }
  return records;
}

}  // namespace cloudsieve
