#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/las/laz.hpp"

namespace cloudsieve {

/// A kind of LAZ chunk, with our codec and with LASzip.
struct ChunkKind {
  int format = 0;
  std::size_t extra_bytes = 0;
  bool version_4 = false;

  [[nodiscard]] std::size_t record_size() const;
  [[nodiscard]] formats::las::Header header() const;
  [[nodiscard]] formats::laz::Layout layout() const;

  /// Nothing unless the points end just where the chunk does.
  [[nodiscard]] std::optional<std::string> decode(std::string_view chunk, std::uint32_t points) const;
  [[nodiscard]] std::optional<std::string> laszip_decode(std::string_view chunk, std::uint32_t points) const;
  [[nodiscard]] std::string encode(std::string_view records) const;
  [[nodiscard]] std::string laszip_encode(std::string_view records) const;

  /// Records whose fields stay, creep and jump, each at a rate that the seed picks, and whose times come from several
  /// sequences with every kind of step.
  [[nodiscard]] std::string wandering_records(std::size_t count, unsigned seed) const;
};

inline constexpr ChunkKind chunk_kinds[] = {{0}, {1}, {2}, {3}, {0, 1}, {3, 5}, {6}, {7}, {8}, {6, 1}, {8, 5}};

}  // namespace cloudsieve
