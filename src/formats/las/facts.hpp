#pragma once

#include <array>
#include <optional>

#include "core/table.hpp"

namespace cloudsieve::formats {

/// What a delivery's specification asks of a LAS file's header.
struct LasFacts {
  int major_version = 1;
  int minor_version = 0;
  int point_format = 0;
  bool is_compressed = false;
  std::array<double, 3> scale{};
  std::array<double, 3> offset{};
};

/// Nothing unless the table is of one LAS or LAZ file.
std::optional<LasFacts> las_facts(const Table& table);

}  // namespace cloudsieve::formats
