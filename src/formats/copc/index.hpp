#pragma once

// The two records that make a LAZ file a Cloud Optimized Point Cloud, after the COPC specification 1.0.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "formats/indexed_run.hpp"
#include "formats/las/header.hpp"
#include "formats/laz/batch_decoder.hpp"

namespace cloudsieve::formats::copc {

inline constexpr las::RecordKind info_record{"copc", 1};
inline constexpr las::RecordKind hierarchy_record{"copc", 1000};

/// As it is stored.
struct Info {
  std::array<double, 3> centre{};
  double half_side = 0;
  double spacing = 0;  ///< Of the root's points.
  std::uint64_t root_page_offset = 0;
  std::uint64_t root_page_bytes = 0;
  double earliest_time = 0;
  double latest_time = 0;
  std::array<std::uint64_t, 11> reserved{};
};
static_assert(sizeof(Info) == 160);

/// A node of the octree, as it is stored.
struct Entry {
  std::int32_t level = 0;
  std::array<std::int32_t, 3> cell{};
  std::uint64_t offset = 0;
  std::int32_t bytes = 0;
  std::int32_t points = 0;  ///< With -1, the offset and the bytes are those of a page of more entries.
};
static_assert(sizeof(Entry) == 32);

/// A run for each of the chunks that has points. Nothing unless the file has an index that agrees with them and with
/// its header: a program that knows no COPC may have rewritten the points and kept the records.
std::optional<std::vector<IndexedRun>> read_index(const InputFile& file, const las::Header& header,
                                                  std::span<const laz::Chunk> chunks);

}  // namespace cloudsieve::formats::copc
