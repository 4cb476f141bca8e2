#include "formats/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "core/address.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/nameless_file.hpp"
#include "formats/remote_file.hpp"

namespace cloudsieve::formats {

struct InputFile::Descriptor {
  explicit Descriptor(int opened) : number(opened) {}
  ~Descriptor() { close(number); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number;
};

void InputFile::adopt(int descriptor) {
  if (descriptor < 0) throw Error("cannot open it: {}", std::strerror(errno));
  descriptor_ = std::make_shared<Descriptor>(descriptor);
  struct stat status{};
  if (fstat(descriptor_->number, &status) != 0) throw Error("cannot read it: {}", std::strerror(errno));
  if (S_ISDIR(status.st_mode)) throw Error("it is a folder; name the files in it");
  if (!S_ISREG(status.st_mode)) throw Error("it is a pipe or a device; save its contents to a file first");
  size_ = status.st_size;
}

InputFile::InputFile(const std::string& path) {
  if (is_address(path)) {
    remote_ = RemoteFile::open(path);
    size_ = remote_->size();
  } else {
    // Without O_NONBLOCK, opening a pipe would wait for its writer.
    adopt(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  }
}

InputFile InputFile::temporary(const std::function<void(const Append&)>& fill) {
  InputFile file;
  file.adopt(open_nameless_file());
  fill([&](std::string_view bytes) {
    write_to_scratch(file.descriptor_->number, file.size_, bytes);
    file.size_ += bytes.size();
  });
  return file;
}

void InputFile::read_into(char* bytes, std::uint64_t offset, std::size_t count) const {
  if (remote_ && count <= size_from(offset)) return remote_->read_into(bytes, offset, count);
  while (count > 0) {
    const ssize_t got =
        !remote_ && offset < size_ ? pread(descriptor_->number, bytes, count, static_cast<off_t>(offset)) : 0;
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw Error("cannot read byte {}: {}", with_commas(offset), std::strerror(errno));
    if (got == 0) throw Error("the file ends before byte {}; it is truncated", with_commas(offset + count));
    bytes += got;
    offset += got;
    count -= got;
  }
}

std::string InputFile::read(std::uint64_t offset, std::size_t count) const {
  if (count > size_from(offset)) {
    throw Error("the file ends at byte {}, inside the {} bytes that start at byte {}; it is truncated",
                with_commas(size_), with_commas(count), with_commas(offset));
  }
  std::string bytes(count, '\0');
  read_into(bytes.data(), offset, count);
  return bytes;
}

std::string InputFile::read_up_to(std::uint64_t offset, std::size_t count) const {
  return read(offset, std::min<std::uint64_t>(count, size_from(offset)));
}

}  // namespace cloudsieve::formats
