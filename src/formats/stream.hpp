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
namespace formats {
class CloudOutput;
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
  /// The place in its own file of the first point of the slice that is being visited.
  [[nodiscard]] std::uint64_t first_index() const { return first_index_; }

 protected:
  std::uint64_t first_index_ = 0;
};

/// Reads only the header, and throws if that is bad. Null for a file that can only be read whole.
std::unique_ptr<SliceReader> slices_of(const std::filesystem::path& file, const ReadOptions& options);

/// Every point of the files that a subset came from, less the files whose numbers are `left_out`. `model` is the
/// subset's table with no points, and each slice takes its fields. A file that can only be read whole is one slice.
std::unique_ptr<SliceReader> slices_of_source(Table model, const std::vector<std::size_t>& left_out);

/// Writes a cloud that comes in one table or in several. Nothing is at the path until commit().
class SliceWriter {
 public:
  SliceWriter(const std::filesystem::path& path, const WriteOptions& options);
  ~SliceWriter();

  /// Where the output's grid must be fitted to all the kept points, they are held until the last slice.
  void append(const Table& slice, const Selection& kept, bool is_last, const Progress& progress);
  [[nodiscard]] std::uint64_t kept() const;
  /// Returns the warnings.
  std::vector<std::string> commit();

 private:
  const formats::Format& format_;
  std::unique_ptr<formats::CloudOutput> output_;
  std::vector<Table> held_;
  std::uint64_t held_points_ = 0;
};

}  // namespace cloudsieve
