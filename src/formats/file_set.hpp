#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "formats/cloud_file.hpp"

namespace cloudsieve {

/// Files as one cloud that is never held whole. Its slices have the fields and types that reading it whole would give.
class FileSet {
 public:
  struct File {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    std::uint64_t points = 0;  ///< Of those that the options' region touches.
    std::optional<ColourFields> colour;
    std::optional<formats::InputFile> remote;  ///< Held, so that every pass reads the same version.
  };

  /// It reads a first point of each file, and more only where their kinds differ. Those whose numbers are `left_out`
  /// have a say in the fields, but give no points.
  FileSet(std::span<const std::filesystem::path> paths, ReadOptions options, std::vector<std::size_t> left_out = {})
      : FileSet(paths, std::move(options), std::move(left_out), Use::steps) {}

  /// With the depth of the colours and the reach of float32 positions, on which an output may depend. Finding those out
  /// can take a pass over the files.
  [[nodiscard]] FileSet for_output(const Progress& progress) const;

  /// It has no points.
  [[nodiscard]] const Table& model() const { return model_; }
  [[nodiscard]] std::span<const File> files() const { return files_; }
  [[nodiscard]] const ReadOptions& options() const { return options_; }
  [[nodiscard]] std::uint64_t points() const;

  /// `first` is the place of the slice's first point among those of its file.
  using Visitor = std::function<void(Table& slice, std::uint64_t first, const Progress&)>;
  /// The slices of one file, if it has points. Fields that are not `needed` may be left out. Throws if the file has
  /// changed.
  void each_slice(std::size_t file, std::size_t points, const NeededFields& needed, const Progress& progress,
                  const Visitor& visit) const;

 private:
  enum class Use : std::uint8_t { steps, output };

  FileSet(std::span<const std::filesystem::path> paths, ReadOptions options, std::vector<std::size_t> left_out,
          Use use);

  std::vector<std::size_t> left_out_;
  ReadOptions options_;
  std::vector<File> files_;
  Table model_;
  bool are_alike_ = true;  ///< Whether all have one format and the same fields, and can be read in slices.
};

}  // namespace cloudsieve
