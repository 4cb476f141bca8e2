#include "core/container.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

/// The folders of the process's group and of its ancestors. Version 2 has one tree, whose controller is "". A container
/// may see its own group as the root, and then the deeper folders do not exist.
std::vector<fs::path> groups_of(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> groups;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string number, names, path;
       std::getline(lines, number, ':') && std::getline(lines, names, ':') && std::getline(lines, path);) {
    if (("," + names + ",").find("," + controller + ",") == std::string::npos) continue;
    groups.push_back(root / "sys/fs/cgroup" / controller);
    for (const fs::path& name : fs::path(path).relative_path()) groups.push_back(groups.back() / name);
  }
  return groups;
}

/// Nothing for a file that is absent, or that holds "max" or -1.
std::optional<std::uint64_t> number_in(const fs::path& file) {
  std::int64_t number = 0;
  if (std::ifstream(file) >> number && number >= 0) return number;
  return std::nullopt;
}

template <class T>
void tighten(std::optional<T>& limit, T value) {
  limit = std::min(limit.value_or(value), value);
}

void add_memory(ContainerLimits& limits, const fs::path& limit_file, std::string_view use_file,
                const std::string& total) {
  const auto limit = number_in(limit_file);
  // Version 1 has a number near 2^63 for no limit.
  if (!limit || *limit >= std::uint64_t{1} << 62) return;
  const fs::path group = limit_file.parent_path();
  std::uint64_t used = number_in(group / use_file).value_or(0);
  std::ifstream statistics(group / "memory.stat");
  std::uint64_t bytes = 0;
  for (std::string name; statistics >> name >> bytes;) {
    if (name == total + "active_file" || name == total + "inactive_file") used -= std::min(bytes, used);
  }
  tighten(limits.memory, *limit);
  tighten(limits.free_memory, *limit - std::min(used, *limit));
}

}  // namespace

ContainerLimits container_limits(const fs::path& root) {
  ContainerLimits limits;
  for (const fs::path& group : groups_of(root, "")) {
    add_memory(limits, group / "memory.max", "memory.current", "");
    if (double quota = 0, period = 0; std::ifstream(group / "cpu.max") >> quota >> period)
      tighten(limits.cores, quota / period);
  }
  for (const fs::path& group : groups_of(root, "memory"))
    add_memory(limits, group / "memory.limit_in_bytes", "memory.usage_in_bytes", "total_");
  for (const fs::path& group : groups_of(root, "cpu")) {
    const auto quota = number_in(group / "cpu.cfs_quota_us");
    const auto period = number_in(group / "cpu.cfs_period_us");
    if (quota && period) tighten(limits.cores, static_cast<double>(*quota) / static_cast<double>(*period));
  }
  return limits;
}

}  // namespace cloudsieve
