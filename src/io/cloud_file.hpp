#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/source.hpp"

namespace cloudsieve::io {

/// A point cloud file of any format, whose tables follow Table's conventions and whose messages name it.
class CloudFile {
 public:
  /// Reads the header. The first bytes decide the format, or else the name does.
  CloudFile(std::string path, const std::vector<std::string>& columns);

  [[nodiscard]] const Source& source() const { return source_; }

  [[nodiscard]] Table read_all(const Progress& progress) const { return read(0, source_.size, progress); }
  /// A run of the points of a sliced source.
  [[nodiscard]] Table read(std::uint64_t first, std::uint64_t count, const Progress& progress) const;

 private:
  std::string path_;
  Source source_;
};

}  // namespace cloudsieve::io
