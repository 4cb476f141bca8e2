#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/writer.hpp"

namespace cloudsieve::formats {

/// Text with the same pattern for each point.
struct LineFormat {
  std::vector<Transfer> cells;
  std::vector<std::string> around;                   ///< The text before each cell, and after the last.
  std::function<std::string(std::uint64_t)> header;  ///< As RecordFormat's.
  std::string footer;
};

/// Prints on all cores.
std::unique_ptr<Writer> line_writer(const WriteRequest& request, LineFormat format);

}  // namespace cloudsieve::formats
