#include "formats/e57/pages.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats::e57 {
namespace {

/// Row k is what a byte adds to the checksum when k more bytes follow it.
constexpr auto crc_tables = [] {
  constexpr std::uint32_t castagnoli = 0x82F63B78;
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * castagnoli;
      table[byte] = crc;
    }
  }
  return tables;
}();

}  // namespace

std::uint32_t crc32c(std::string_view bytes) {
  std::uint32_t crc = ~0U;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const std::uint64_t word = load<std::uint64_t>(bytes.data()) ^ crc;
    crc = 0;
    for (std::size_t i = 0; i < 8; ++i) crc ^= crc_tables[7 - i][word >> (8 * i) & 0xFF];
  }
  for (const unsigned char byte : bytes) crc = crc >> 8 ^ crc_tables[0][(crc ^ byte) & 0xFF];
  return ~crc;
}

Pages::Pages(InputFile file) : file_(std::move(file)) {
  const std::string header = file_.read(0, 48);
  if (const auto major = load<std::uint32_t>(&header[8]); major > 1)
    throw Error("it is E57 version {}; 1 is read", major);
  const auto [length, xml_offset, xml_size, page_size] = load<std::array<std::uint64_t, 4>>(&header[16]);
  if (page_size < 64 || page_size > 1U << 20) throw Error("the header is corrupt: it has pages of {} bytes", page_size);
  if (length > file_.size()) {
    throw Error("the header promises {} bytes, but the file ends after {}", with_commas(length),
                with_commas(file_.size()));
  }
  if (xml_size > max_metadata_bytes) throw Error("its XML is past the limit of {} MiB", max_metadata_bytes >> 20);
  page_size_ = page_size;
  xml_offset_ = logical(xml_offset);
  xml_size_ = xml_size;
  std::ignore = read(0, header.size());
}

std::string Pages::read(std::uint64_t offset, std::uint64_t count) const {
  if (offset > size() || count > size() - offset) {
    throw Error("a section of {} bytes, near byte {}, runs past the file's end", with_commas(count),
                with_commas(offset));
  }
  const std::uint64_t first = offset / content_size();
  const std::uint64_t pages = (offset + count + content_size() - 1) / content_size() - first;
  std::string bytes = file_.read(first * page_size_, pages * page_size_);
  for (std::uint64_t i = 0; i < pages; ++i) {
    const char* page = &bytes[i * page_size_];
    if (crc32c({page, content_size()}) != __builtin_bswap32(load<std::uint32_t>(page + content_size()))) {
      throw Error("the page at byte {} fails its checksum; the file is corrupt", with_commas((first + i) * page_size_));
    }
    std::memmove(&bytes[i * content_size()], page, content_size());
  }
  bytes.erase(0, offset % content_size());
  bytes.resize(count);
  return bytes;
}

std::string Pages::xml() const { return read(xml_offset_, xml_size_); }

}  // namespace cloudsieve::formats::e57
