#include "formats/scratch_space.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "formats/input_file.hpp"
#include "formats/nameless_file.hpp"
#include "formats/output_file.hpp"

namespace cloudsieve {

struct ScratchSpace::File {
  File() = default;
  ~File() { close(descriptor); }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  void read(char* bytes, std::uint64_t offset, std::size_t count) const {
    while (count > 0) {
      const ssize_t got = pread(descriptor, bytes, count, static_cast<off_t>(offset));
      if (got < 0 && errno == EINTR) continue;
      if (got <= 0) throw Error("cannot read scratch data in {}: {}", formats::scratch_folder(), std::strerror(errno));
      bytes += got;
      offset += got;
      count -= got;
    }
  }

  int descriptor = formats::open_nameless_file();
  std::uint64_t size = 0;
};

void ScratchSpace::Entry::read_into(void* bytes, std::uint64_t offset, std::size_t count) const {
  if (offset + count > size_) throw Error("the scratch data is damaged");
  if (count > 0) read_(static_cast<char*>(bytes), offset, count);
}

void ScratchSpace::put(const std::string& name, std::string bytes) {
  if (!folder_.empty()) {
    OutputFile file(folder_ / name, /*force=*/true);
    file.write(bytes);
    return file.commit();
  }
  std::unique_lock lock(mutex_);
  const std::uint64_t size = bytes.size();
  if (size <= memory_left_) {
    memory_left_ -= size;
    stored_[name] = {std::make_shared<const std::string>(std::move(bytes)), 0, size};
    return;
  }
  std::shared_ptr<File>& file = files_[next_file_++ % files_.size()];
  if (!file) file = std::make_shared<File>();
  const Stored stored{nullptr, std::exchange(file->size, file->size + size), size, file};
  lock.unlock();
  formats::write_to_scratch(stored.file->descriptor, stored.offset, bytes);
  lock.lock();
  stored_[name] = stored;
}

bool ScratchSpace::has(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  return folder_.empty() ? stored_.contains(name) : exists(folder_ / name);
}

ScratchSpace::Entry ScratchSpace::open(const std::string& name) const {
  if (!folder_.empty()) {
    try {
      const formats::InputFile file(folder_ / name);
      return {file.size(), std::bind_front(&formats::InputFile::read_into, file)};
    } catch (const Error& error) {
      throw Error("{}: {}; every worker must see this folder", (folder_ / name).native(), error.what());
    }
  }
  const std::scoped_lock lock(mutex_);
  const Stored& stored = stored_.at(name);
  return {stored.size, [stored](char* bytes, std::uint64_t offset, std::size_t count) {
            if (!stored.bytes) return stored.file->read(bytes, stored.offset + offset, count);
            std::memcpy(bytes, stored.bytes->data() + offset, count);
          }};
}

void ScratchSpace::drop(const std::string& start) {
  std::vector<Stored> on_disk;
  std::unique_lock lock(mutex_);
  for (auto entry = stored_.lower_bound(start); entry != stored_.end() && entry->first.starts_with(start);) {
    if (entry->second.bytes) memory_left_ += entry->second.size;
    if (entry->second.file) on_disk.push_back(entry->second);
    entry = stored_.erase(entry);
  }
  lock.unlock();
  // A file system that cannot do this gives the room back at the end.
  parallel_for(on_disk.size(), [&](std::size_t i) {
    fallocate(on_disk[i].file->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(on_disk[i].offset), static_cast<off_t>(on_disk[i].size));
  });
}

}  // namespace cloudsieve
