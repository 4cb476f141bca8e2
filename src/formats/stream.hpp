#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/read.hpp"
#include "formats/write.hpp"

namespace cloudsieve {
class FileSet;
namespace formats {
class CloudOutput;
class HeldSlices;
struct Format;
}  // namespace formats

/// A cloud that is read as consecutive slices with the same fields, and never held whole.
class SliceReader {
 public:
  /// It may take the slice's columns, and reports its own half of the slice's progress.
  using Visitor = std::function<void(Table& slice, bool is_last, const Progress&)>;

  virtual ~SliceReader() = default;
  /// Whether a SliceWriter can make of these slices the file that it would make of the whole. If it can, the slices
  /// will come as it needs them.
  virtual bool prepare_for(const std::filesystem::path& output, const WriteOptions& options) = 0;
  /// There is always a last slice, though it may be empty. `points` is the most in a slice; 0 chooses enough to keep
  /// the cores busy, in at most 256 MB.
  virtual void each(std::size_t points, const Progress& progress, const Visitor& visit) = 0;
  /// The number of the file that the slice being visited is of, and the place there of its first point.
  [[nodiscard]] std::size_t file() const { return file_; }
  [[nodiscard]] std::uint64_t first_index() const { return first_index_; }

 protected:
  std::size_t file_ = 0;
  std::uint64_t first_index_ = 0;
};

/// Reads only the header, and throws if that is bad. Null for a file that can only be read whole.
std::unique_ptr<SliceReader> slices_of(const std::filesystem::path& file, const ReadOptions& options);

/// Those of each file in turn. A file that can only be read whole is one slice.
std::unique_ptr<SliceReader> slices_of(std::shared_ptr<const FileSet> files, NeededFields needed);

/// When a writer settles its grid and its fields' types: from the first slice where it can, or only after the last.
enum class Planning : std::uint8_t { early, late };

/// Writes a cloud that comes in one table or in several. Nothing is at the path until commit().
class SliceWriter {
 public:
  SliceWriter(const std::filesystem::path& path, const WriteOptions& options, Planning planning = Planning::early);
  ~SliceWriter();

  /// Where the plan needs all the kept points, they are put aside until the last slice.
  void append(const Table& slice, const Selection& kept, bool is_last, const Progress& progress);
  [[nodiscard]] std::uint64_t kept() const;
  /// Returns the warnings.
  std::vector<std::string> commit();

 private:
  const formats::Format& format_;
  Planning planning_;
  bool has_indices_;
  std::unique_ptr<formats::CloudOutput> output_;
  std::unique_ptr<formats::HeldSlices> held_;
};

}  // namespace cloudsieve
