#include "formats/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <utility>

#include "core/error.hpp"
#include "formats/write_fully.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path) {
  const char* cause = std::strerror(errno);
  throw Error("{}: cannot write it: {}", path.string(), cause);
}

/// canonical() would not do, since the last link may lead to a file that is yet to be made.
fs::path target_of(const fs::path& path) {
  constexpr int most_links = 40;  // As in Linux, whose stat() reports a loop.
  fs::path target = fs::path(".") / path;
  for (int links = 0; links < most_links; ++links) {
    std::error_code no_link;
    const fs::path next = fs::read_symlink(target, no_link);
    if (no_link) break;
    target = target.parent_path() / next;
  }
  return target;
}

fs::path hidden_name_beside(const fs::path& target) {
  static std::atomic<unsigned> serial = 0;
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return target.parent_path() / fmt::format(".cloudsieve-{}-{:x}-{}.tmp", getpid(), now, serial++);
}

}  // namespace

void check_writable(const fs::path& path, bool force) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode)) throw Error("{}: it is a folder or a device; name a file", path.string());
    if (!force) throw Error("{}: it already exists; --force replaces it", path.string());
    if (access(path.c_str(), W_OK) != 0) fail(path);
  } else if (errno != ENOENT) {
    fail(path);
  }
  const fs::path folder = target_of(path).parent_path();
  if (access(folder.c_str(), W_OK | X_OK) == 0) return;
  if (errno == ENOENT)
    throw Error("{}: the folder {} does not exist", path.string(), folder.lexically_normal().string());
  fail(path);
}

void make_folder(const std::filesystem::path& path) {
  std::error_code problem;
  create_directories(path, problem);
  if (problem) throw Error("{}: {}", path.native(), problem.message());
}

bool is_same_target(const fs::path& a, const fs::path& b) {
  return weakly_canonical(absolute(target_of(a))) == weakly_canonical(absolute(target_of(b)));
}

void check_is_no_input(std::string_view flag, const fs::path& path, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    if (std::error_code absent; fs::equivalent(path, input, absent)) {
      throw UsageError("{} {} would replace the input {}", flag, path.string(), input.string());
    }
  }
}

OutputFile::OutputFile(const fs::path& path, bool force) : path_(path), target_(target_of(path)), force_(force) {
  check_writable(path, force);
  // A nameless file can get its name only through /proc.
  if (access("/proc/self/fd", X_OK) == 0)
    descriptor_ = open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ >= 0) return;
  temporary_ = hidden_name_beside(target_);
  descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail(path_);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  write_at(size_, bytes);
  size_ += bytes.size();
}

void OutputFile::write_at(std::uint64_t offset, std::string_view bytes) {
  if (!formats::write_fully(descriptor_, offset, bytes)) fail(path_);
}

void OutputFile::commit() {
  check_writable(path_, force_);  // A file may have appeared there meanwhile.
  if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
    fchmod(descriptor_, old.st_mode & 0777);
    // The old contents are about to go, so the new ones must outlast a power cut.
    if (fdatasync(descriptor_) != 0) fail(path_);
  }
  if (temporary_.empty()) {
    temporary_ = hidden_name_beside(target_);
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail(path_);
  }
  // A network file system may report a full disk only on closing.
  if (close(std::exchange(descriptor_, -1)) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(path_);
  temporary_.clear();
}

}  // namespace cloudsieve
