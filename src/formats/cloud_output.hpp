#pragma once

#include <optional>

#include "formats/field_choice.hpp"
#include "formats/writer.hpp"

namespace cloudsieve::formats {

/// A point cloud file in the making, and its list of indices. Neither is there until commit().
class CloudOutput {
 public:
  CloudOutput(const std::filesystem::path& path, const WriteOptions& options);

  /// Plans the file from these points, which it does not write, instead of the first that it does.
  void plan_from(const Table& table, const Selection& kept) {
    open_writer(choose_fields(table, options_.fields), kept, /*is_slice=*/true);
  }
  /// Adds the kept points of the next part of a cloud.
  void append(const Table& part, const Selection& kept, bool is_last, const Progress& progress);
  [[nodiscard]] std::uint64_t kept() const { return kept_; }
  /// Returns the warnings.
  std::vector<std::string> commit();

 private:
  void open_writer(const FieldChoice& choice, const Selection& kept, bool is_slice);
  void append_indices(Rows rows, const Selection& kept);

  std::filesystem::path path_;
  WriteOptions options_;
  const Format& format_;
  OutputFile file_;
  std::optional<OutputFile> indices_;
  bool indices_as_npy_;
  std::vector<std::string> warnings_;
  std::vector<Field> fields_;
  std::unique_ptr<Writer> writer_;
  std::uint64_t seen_ = 0;
  std::uint64_t kept_ = 0;
};

}  // namespace cloudsieve::formats
