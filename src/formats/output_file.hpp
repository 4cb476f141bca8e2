#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace cloudsieve {

/// Throws unless a file can be made at `path`. Without `force`, one that exists is refused.
void check_writable(const std::filesystem::path& path, bool force);

/// With those above it. One that exists is no error.
void make_folder(const std::filesystem::path& path);

/// Whether writing to both would make one file.
bool is_same_target(const std::filesystem::path& a, const std::filesystem::path& b);

/// Throws a UsageError that names `flag` if `path` is one of the inputs, under whatever name.
void check_is_no_input(std::string_view flag, const std::filesystem::path& path,
                       std::span<const std::filesystem::path> inputs);

/// A file that appears at its path whole, on commit(), or not at all. Until then it has no name, so not even a kill
/// leaves anything behind. Where the file system has no nameless files (NFS, FAT), it is a hidden file beside the
/// path, which the destructor removes. A replaced file keeps its permissions, and a link is written through, even to a
/// file that is not there yet.
class OutputFile {
 public:
  OutputFile(const std::filesystem::path& path, bool force);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Appends.
  void write(std::string_view bytes);
  /// Overwrites bytes that were written before.
  void write_at(std::uint64_t offset, std::string_view bytes);
  [[nodiscard]] std::uint64_t size() const { return size_; }
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path target_;     ///< The path with links followed.
  std::filesystem::path temporary_;  ///< Empty while the file has no name.
  bool force_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

}  // namespace cloudsieve
