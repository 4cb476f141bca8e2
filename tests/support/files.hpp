#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cloudsieve {

/// The checkout: $CLOUDSIEVE_SOURCE, or where these tests were built from.
std::filesystem::path source_dir();

/// The folder of real point clouds: $CLOUDSIEVE_CORPUS, or ../shared/corpus. Tests skip where it does not exist.
std::filesystem::path corpus_dir();

/// A tab-separated file, each row keyed by the names in the header.
std::vector<std::map<std::string, std::string>> read_tsv(const std::filesystem::path& file);

std::string read_bytes(const std::filesystem::path& file);

/// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

/// An empty folder that is removed with its contents.
class ScratchDir {
 public:
  ScratchDir();
  ~ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace cloudsieve
