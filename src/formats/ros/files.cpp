// Which files make a recording.
#include <algorithm>
#include <cstring>

#include "core/error.hpp"
#include "formats/reader.hpp"
#include "formats/recording.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

bool has_recording_ending(const fs::path& file) {
  const formats::Format* format = formats::format_by_ending(file);
  return format != nullptr && format->storage != nullptr;
}

}  // namespace

std::vector<fs::path> files_of_recording(const fs::path& path) {
  std::error_code problem;
  if (!is_directory(path, problem)) return {path};
  // The folder is listed, and its metadata.yaml not trusted, since a recorder writes that only when it ends well.
  std::vector<fs::path> files;
  bool has_other_clouds = false;
  for (fs::directory_iterator entry(path, problem); !problem && entry != fs::directory_iterator();
       entry.increment(problem)) {
    const fs::path& file = entry->path();
    std::error_code absent;
    if (file.filename().native().starts_with('.') || entry->is_directory(absent)) continue;
    if (!has_recording_ending(file)) {
      has_other_clouds |= has_cloud_ending(file) && file.extension() != ".txt" && file.extension() != ".csv";
    } else if (!exists(fs::path(file).concat(".zstd"), absent)) {
      // Playing a compressed recording leaves an unpacked copy beside each file, whole or not.
      files.push_back(file);
    }
  }
  if (has_other_clouds && !exists(path / "metadata.yaml", problem)) return {};
  std::ranges::sort(files, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

bool is_recording(const fs::path& path) {
  std::error_code absent;
  if (is_directory(path, absent)) return !files_of_recording(path).empty();
  if (has_cloud_ending(path) || !is_regular_file(path, absent)) return has_recording_ending(path);
  try {
    return formats::recording_format_of(formats::InputFile(path).read_up_to(0, 16)) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

bool are_recordings(std::span<const fs::path> paths) {
  return !paths.empty() && std::ranges::all_of(paths, is_recording);
}

}  // namespace cloudsieve
