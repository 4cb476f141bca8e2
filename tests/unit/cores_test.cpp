// A container's limits, and the threads that keep to them.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <latch>
#include <map>
#include <thread>

#include "core/container.hpp"
#include "core/parallel.hpp"
#include "support/files.hpp"

namespace cloudsieve {
namespace {

/// With these files under /sys/fs/cgroup.
ContainerLimits limits_of(std::string_view membership, const std::map<std::string, std::string>& files) {
  const ScratchDir root;
  create_directories(root.path() / "proc/self");
  root.write("proc/self/cgroup", membership);
  for (const auto& [name, text] : files) {
    create_directories((root.path() / "sys/fs/cgroup" / name).parent_path());
    root.write("sys/fs/cgroup/" + name, text + "\n");
  }
  return container_limits(root.path());
}

TEST(Container, TakesTheTightestLimitOfAnyAncestor) {
  const ContainerLimits limits =
      limits_of("0::/job/step/task\n", {{"job/memory.max", "8000"},
                                        {"job/memory.current", "7500"},
                                        {"job/memory.stat", "anon 7000\nfile 500\ninactive_file 300\nactive_file 100"},
                                        {"job/cpu.max", "150000 100000"},
                                        {"job/step/memory.max", "2000"},
                                        {"job/step/memory.current", "100"},
                                        {"job/step/cpu.max", "400000 100000"},
                                        {"job/step/task/memory.max", "max"},
                                        {"job/step/task/cpu.max", "max 100000"}});
  EXPECT_EQ(limits.cores, 1.5);
  EXPECT_EQ(limits.memory, 2000);
  EXPECT_EQ(limits.free_memory, 900);
}

TEST(Container, ReadsVersionOneWhereItsGroupIsMountedAsTheRoot) {
  const ContainerLimits limits = limits_of("5:cpuset:/\n4:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n0::/\n",
                                           {{"memory/memory.limit_in_bytes", "4000"},
                                            {"memory/memory.usage_in_bytes", "3000"},
                                            {"memory/memory.stat", "inactive_file 7\ntotal_inactive_file 500"},
                                            {"cpu/cpu.cfs_quota_us", "50000"},
                                            {"cpu/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(limits.cores, 0.5);
  EXPECT_EQ(limits.memory, 4000);
  EXPECT_EQ(limits.free_memory, 1500);
}

TEST(Container, HasNoLimitsWhereNoneAreSet) {
  for (const char* membership : {"", "0::/\n", "2:memory:/\n1:cpu:/\n"}) {
    const ContainerLimits limits = limits_of(membership, {{"memory/memory.limit_in_bytes", "9223372036854771712"},
                                                          {"cpu/cpu.cfs_quota_us", "-1"},
                                                          {"cpu/cpu.cfs_period_us", "100000"}});
    EXPECT_FALSE(limits.cores || limits.memory || limits.free_memory) << membership;
  }
}

/// It returns only if every core's job runs at once.
void meet_on_every_core() {
  std::latch all(static_cast<std::ptrdiff_t>(core_count()));
  parallel_for(core_count(), [&](std::size_t) { all.arrive_and_wait(); });
}

TEST(ParallelFor, RunsEachJobOnceWhenNestedAndFromSeveralThreads) {
  std::vector<std::atomic<int>> runs(std::size_t{30} * 30);
  const auto count = [&] {
    for (int round = 0; round < 20; ++round)
      parallel_for(30, [&](std::size_t i) { parallel_for(30, [&](std::size_t j) { ++runs[30 * i + j]; }); });
  };
  std::thread other(count);
  count();
  other.join();
  for (const std::atomic<int>& one : runs) ASSERT_EQ(one, 40);
}

TEST(ParallelFor, HasEveryCoreBesideAnotherLoopAndAfterAFork) {
  parallel_for(core_count(), [](std::size_t) { meet_on_every_core(); });
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    meet_on_every_core();
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace cloudsieve
