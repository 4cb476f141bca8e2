#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/reader.hpp"

namespace cloudsieve::formats {

/// Points in a slice that keeps the cores busy, in at most 256 MB and a small part of the free memory.
std::size_t usual_slice(std::span<const Field> fields);

/// A point cloud file of any format, whose tables follow Table's conventions and whose messages name it.
class CloudFile {
 public:
  /// Reads the header. The first bytes decide the format, or else the name does. The options' progress is told 0 while
  /// gzip is unpacked, which is done here.
  CloudFile(std::string path, const ReadOptions& options, Purpose purpose = Purpose::reading);
  /// One file, or the parts of one recording.
  CloudFile(std::span<const std::filesystem::path> parts, const ReadOptions& options,
            Purpose purpose = Purpose::reading);

  [[nodiscard]] const Reader& reader() const { return reader_; }

  [[nodiscard]] Table read_all(const Progress& progress) const { return read(0, reader_.size, progress); }
  /// A run of the points of a sliced reader.
  [[nodiscard]] Table read(std::uint64_t first, std::uint64_t count, const Progress& progress) const;

  [[nodiscard]] std::size_t usual_slice() const;
  /// Visits consecutive slices, of the usual size if `points` is 0. An empty file, or one that is not sliced, gives
  /// one. The next is read meanwhile. The visitor may report its own half of the slice's progress.
  void each_slice(std::size_t points, const Progress& progress,
                  const std::function<void(Table&, bool is_last, const Progress&)>& visit) const;

  [[nodiscard]] bool can_preview() const { return reader_.seekable || reader_.preview; }
  [[nodiscard]] Table preview(const PreviewBudget& budget) const;

 private:
  /// Brings what the format's reader gave to Table's conventions.
  [[nodiscard]] Table finished(Table table) const;

  std::string path_;
  Reader reader_;
};

}  // namespace cloudsieve::formats
