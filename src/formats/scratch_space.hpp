#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace cloudsieve {

/// Named strings of bytes that long work puts aside. Any thread may use it.
class ScratchSpace {
 public:
  /// What was put under one name.
  class Entry {
   public:
    using Read = std::function<void(char* bytes, std::uint64_t offset, std::size_t count)>;

    Entry() = default;
    Entry(std::uint64_t size, Read read) : size_(size), read_(std::move(read)) {}

    [[nodiscard]] std::uint64_t size() const { return size_; }
    void read_into(void* bytes, std::uint64_t offset, std::size_t count) const;
    template <class T>
    [[nodiscard]] std::vector<T> read(std::uint64_t offset, std::size_t count) const {
      std::vector<T> values(count);
      read_into(values.data(), offset, count * sizeof(T));
      return values;
    }

   private:
    std::uint64_t size_ = 0;
    Read read_;
  };

  /// It holds up to so many bytes in memory, and the rest in a nameless file of the scratch folder.
  explicit ScratchSpace(std::uint64_t memory) : memory_left_(memory) {}
  /// A file for each name, in a folder that other processes share. Each appears whole or not at all.
  explicit ScratchSpace(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void put(const std::string& name, std::string bytes);
  template <class T>
  void put(const std::string& name, const std::vector<T>& values) {
    put(name, std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)));
  }
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] Entry open(const std::string& name) const;
  template <class T>
  [[nodiscard]] std::vector<T> get(const std::string& name) const {
    const Entry entry = open(name);
    return entry.read<T>(0, entry.size() / sizeof(T));
  }
  /// Gives back the room of those whose names start so. In a shared folder they stay, for a task that is run again.
  void drop(const std::string& start);

 private:
  struct File;
  struct Stored {
    std::shared_ptr<const std::string> bytes;  ///< Null if they are in a file.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::shared_ptr<const File> file;
  };

  std::filesystem::path folder_;
  mutable std::mutex mutex_;  ///< For the rest.
  std::uint64_t memory_left_ = 0;
  std::array<std::shared_ptr<File>, 8> files_;  ///< Linux lets one thread at a time write to each.
  std::size_t next_file_ = 0;
  std::map<std::string, Stored> stored_;
};

}  // namespace cloudsieve
