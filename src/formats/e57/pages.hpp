#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/input_file.hpp"

// E57, the format of ASTM E2807: an XML tree that describes binary sections, all cut into checksummed pages.
namespace cloudsieve::formats::e57 {

std::uint32_t crc32c(std::string_view bytes);

/// The file without its checksums. Offsets in the file count the checksums ("physical"); lengths do not ("logical").
class Pages {
 public:
  /// Reads the file's header.
  explicit Pages(InputFile file);

  [[nodiscard]] std::uint64_t logical(std::uint64_t physical) const {
    return physical / page_size_ * content_size() + physical % page_size_;
  }
  [[nodiscard]] std::uint64_t size() const { return file_.size() / page_size_ * content_size(); }

  /// From a logical offset. Throws if a page's checksum is wrong.
  [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t count) const;
  [[nodiscard]] std::string xml() const;

 private:
  [[nodiscard]] std::uint64_t content_size() const { return page_size_ - 4; }

  InputFile file_;
  std::uint64_t page_size_ = 0;
  std::uint64_t xml_offset_ = 0;
  std::uint64_t xml_size_ = 0;
};

}  // namespace cloudsieve::formats::e57
