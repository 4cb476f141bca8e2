#include "formats/e57/packets.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"

namespace cloudsieve::formats::e57 {
namespace {

constexpr std::size_t section_header_size = 32;
constexpr std::size_t batch_bytes = std::size_t{4} << 20;
constexpr char compressed_vector_section = 1;
constexpr char index_packet = 0, data_packet = 1, empty_packet = 2;

/// Logical offsets.
struct Section {
  std::uint64_t first_packet;
  std::uint64_t end;
};

Section find_section(const Pages& pages, const Records& records) {
  const std::uint64_t start = pages.logical(records.physical_offset);
  const std::string header = pages.read(start, section_header_size);
  const auto length = load<std::uint64_t>(&header[8]);
  const std::uint64_t first_packet = pages.logical(load<std::uint64_t>(&header[16]));
  if (header[0] != compressed_vector_section || first_packet > pages.size()) {
    throw Error("no section of points starts at byte {}", with_commas(records.physical_offset));
  }
  // Some writers leave the length at 0.
  const bool usable = length > section_header_size && length <= pages.size() - start && first_packet <= start + length;
  return {first_packet, usable ? start + length : pages.size()};
}

/// Turns a stream's bytes into a column's values as they arrive.
struct Unpacker {
  const Stream* stream = nullptr;
  Column* column = nullptr;
  std::string pending;
  unsigned used_bits = 0;  ///< Of the first pending byte.
  std::size_t done = 0;

  void unpack() {
    if (column == nullptr || done == column->size()) return pending.clear();
    const std::size_t bits = stream->bits;
    const std::size_t size = pending.size();
    const std::size_t count = std::min(column->size() - done, bits == 0 ? SIZE_MAX : (8 * size - used_bits) / bits);
    const std::uint64_t mask = bits == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
    const auto minimum = static_cast<std::uint64_t>(stream->minimum);
    pending.resize(size + 16);
    std::size_t bit = used_bits;
    visit_type(column->field.encoding.type, [&]<class T>(T) {
      std::byte* to = column->data() + done * sizeof(T);
      const char* from = pending.data();
      for (std::size_t i = 0; i < count; ++i, bit += bits) {
        const auto window = load<__uint128_t>(from + bit / 8) >> (bit % 8);
        const std::uint64_t value = (static_cast<std::uint64_t>(window) & mask) + minimum;
        std::memcpy(to + i * sizeof(T), &value, sizeof(T));
      }
    });
    pending.resize(size);
    pending.erase(0, bit / 8);
    used_bits = bit % 8;
    done += count;
  }

  /// Whether the bytes so far hold every value.
  [[nodiscard]] bool has_enough() const {
    return column == nullptr || done == column->size() ||
           8 * pending.size() - used_bits >= (column->size() - done) * stream->bits;
  }
};

/// Hands each stream its piece of a data packet. False if the packet is corrupt.
bool deal(std::string_view packet, std::span<Unpacker> unpackers) {
  std::size_t next = 6 + 2 * unpackers.size();
  if (packet.size() < next || load<std::uint16_t>(&packet[4]) != unpackers.size()) return false;
  for (std::size_t i = 0; i < unpackers.size(); ++i) {
    const std::size_t size = load<std::uint16_t>(&packet[6 + 2 * i]);
    if (size > packet.size() - next) return false;
    unpackers[i].pending += packet.substr(next, size);
    next += size;
  }
  return true;
}

}  // namespace

void require_room(const Pages& pages, const Records& records) {
  if (records.count == 0) return;
  const Section section = find_section(pages, records);
  std::uint64_t bits = 0;
  for (const Stream& stream : records.streams) bits += stream.bits;
  const std::uint64_t room =
      8 * (bits == 0 ? pages.size() : section.end - section.first_packet) / std::max<std::uint64_t>(bits, 1);
  if (records.count > room) {
    throw Error("the XML promises {} points, but their section has room for {}", with_commas(records.count),
                with_commas(room));
  }
}

std::vector<Field> Records::fields() const {
  std::vector<Field> fields;
  for (const Stream& stream : streams) {
    if (stream.field) fields.push_back(*stream.field);
  }
  return fields;
}

Table read_records(const Pages& pages, const Records& records, const Progress& progress) {
  Table table = make_table(records.fields(), records.count);
  if (records.count == 0) return table;
  std::vector<Unpacker> unpackers;
  unpackers.reserve(records.streams.size());
  auto column = table.columns.begin();
  for (const Stream& stream : records.streams) unpackers.push_back({&stream, stream.field ? &*column++ : nullptr});
  const auto finished = [&] { return std::ranges::all_of(unpackers, &Unpacker::has_enough); };

  const Section section = find_section(pages, records);
  std::uint64_t offset = section.first_packet;
  do {
    const std::string batch = pages.read(offset, std::min(batch_bytes, section.end - offset));
    std::string_view rest = batch;
    while (rest.size() >= 4 && !finished()) {
      const std::size_t size = load<std::uint16_t>(&rest[2]) + 1U;
      if (size > rest.size()) break;
      if (rest[0] == data_packet ? !deal(rest.substr(0, size), unpackers)
                                 : rest[0] != index_packet && rest[0] != empty_packet) {
        throw Error("the packet of points near byte {} is corrupt", with_commas(offset));
      }
      rest.remove_prefix(size);
      offset += size;
    }
    if (rest.size() == batch.size() && !finished()) {
      throw Error("the XML promises {} points, but their section ends first, near byte {}", with_commas(records.count),
                  with_commas(offset));
    }
    parallel_for(unpackers.size(), [&](std::size_t i) { unpackers[i].unpack(); });
    if (progress)
      progress(static_cast<double>(offset - section.first_packet + 1) / (section.end - section.first_packet + 1));
  } while (!finished());
  return table;
}

}  // namespace cloudsieve::formats::e57
