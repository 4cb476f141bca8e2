#include "formats/folder.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>

#include "core/error.hpp"
#include "core/sample_name.hpp"
#include "core/text.hpp"
#include "formats/format.hpp"
#include "formats/read.hpp"
#include "formats/recording.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

void list(const fs::path& folder, Listed& listed) {
  std::map<std::string, std::vector<std::string>> by_ending;
  std::error_code problem;
  for (fs::directory_iterator entry(folder, problem); !problem && entry != fs::directory_iterator();
       entry.increment(problem)) {
    const fs::path& path = entry->path();
    std::error_code unreadable;
    if (has_cloud_ending(path) && !path.filename().native().starts_with('.') && !entry->is_directory(unreadable))
      by_ending[ending_of_cloud(path) == ".laz" ? ".las" : ending_of_cloud(path)].push_back(path);
  }
  if (problem) throw Error("{}: {}", folder.string(), problem.message());
  if (by_ending.empty()) throw Error("{}: there is no point cloud in this folder", folder.string());
  // Poses, times and notes often lie beside the clouds, as text.
  if (by_ending.size() > 1) by_ending.erase(".txt");
  const auto commonest = std::ranges::max_element(by_ending, {}, [](const auto& group) { return group.second.size(); });
  std::ranges::sort(commonest->second,
                    [](const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  std::ranges::move(commonest->second, std::back_inserter(listed.files));
  by_ending.erase(commonest);
  for (const auto& [ending, files] : by_ending) {
    listed.warnings.push_back(
        fmt::format("{}{} left out, since a folder stands for its commonest format", std::ranges::min(files),
                    files.size() > 1 ? fmt::format(" and {} more were", files.size() - 1) : " was"));
  }
}

}  // namespace

std::string ending_of_cloud(const std::string& file) {
  return lower_case(formats::unpacked_name(file).extension().native());
}

Listed with_folders_listed(std::span<const std::string> names) {
  Listed listed;
  for (const std::string& name : names) {
    std::error_code absent;
    if (names_sample(name) || !fs::is_directory(name, absent) || is_recording(name)) {
      listed.files.push_back(name);
    } else {
      list(name, listed);
    }
  }
  return listed;
}

}  // namespace cloudsieve
