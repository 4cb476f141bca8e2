#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace cloudsieve {

/// What this process's control groups allow it, as Docker, Kubernetes, Slurm and systemd set them. Each is the tightest
/// over a group and its ancestors, in version 1 or 2, and nothing where there is no limit.
struct ContainerLimits {
  std::optional<double> cores;
  std::optional<std::uint64_t> memory;
  std::optional<std::uint64_t> free_memory;  ///< The page cache counts as free.
};

/// Reads /proc/self/cgroup and /sys/fs/cgroup under `root`.
ContainerLimits container_limits(const std::filesystem::path& root = "/");

}  // namespace cloudsieve
