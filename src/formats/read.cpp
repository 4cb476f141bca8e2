#include "formats/read.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/cloud_file.hpp"
#include "formats/join.hpp"
#include "formats/recording.hpp"

namespace cloudsieve {

using namespace formats;

Table read_cloud(std::span<const std::filesystem::path> files, const ReadOptions& options) {
  if (files.empty()) throw UsageError("no file to read");
  std::vector<Table> parts;
  if (files.size() == 1 || are_recordings(files)) {
    parts.push_back(CloudFile(files, options).read_all(options.progress));
    return join_files(parts);
  }

  // A fault in the last file's header should not wait for the points of all the others.
  std::uint64_t known_points = 0;
  std::uint64_t known_bytes = 0;
  for (const auto& path : files) {
    const CloudFile file(path, options);
    known_points += file.reader().size;
    check_limits(known_points, 0);
    if (file.reader().sliced) known_bytes += file.reader().size * bytes_per_point(file.read(0, 0, {}).fields());
  }
  require_memory(known_points, known_bytes);

  for (const auto& file : files) {
    const double done = parts.size();
    ReadOptions own = options;
    own.progress = part_of(options.progress, done / files.size(), (done + 1) / files.size());
    parts.push_back(CloudFile(file, own).read_all(own.progress));
  }
  return join_files(parts);
}

bool has_cloud_ending(const std::filesystem::path& file) { return format_by_ending(file) != nullptr; }

}  // namespace cloudsieve
