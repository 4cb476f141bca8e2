#pragma once

#include <chrono>
#include <optional>

#include "formats/read.hpp"

namespace cloudsieve {

struct PreviewOptions {
  std::uint64_t points = 1'000'000;
  std::chrono::milliseconds time{350};  ///< For reading; a slow disk or processor gives fewer points.
};

/// Points from all over the files. There are none where the files have under twice as many as were asked for, cannot be
/// read in part, or are bad: it is for read_cloud to say how.
std::optional<Table> preview_cloud(std::span<const std::filesystem::path> files,
                                   const std::vector<std::string>& columns, const PreviewOptions& options = {});

}  // namespace cloudsieve
