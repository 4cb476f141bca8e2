#include "formats/nameless_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/error.hpp"
#include "formats/write_fully.hpp"

namespace cloudsieve::formats {
namespace {

[[noreturn]] void refuse(int cause) {
  throw Error("cannot write scratch data in {}: {}; TMPDIR names another folder", scratch_folder(),
              std::strerror(cause));
}

}  // namespace

std::string scratch_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != 0 ? chosen : "/var/tmp";
}

int open_nameless_file() {
  std::string name = scratch_folder() + "/cloudsieve-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) refuse(errno);
  unlink(name.c_str());
  return descriptor;
}

void write_to_scratch(int descriptor, std::uint64_t offset, std::string_view bytes) {
  if (!write_fully(descriptor, offset, bytes)) refuse(errno);
}

}  // namespace cloudsieve::formats
