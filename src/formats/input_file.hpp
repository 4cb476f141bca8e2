#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace cloudsieve::formats {

class RemoteFile;

/// A file open for reading at any offset, from any thread. Copies share it, and it outlives the replacement of its
/// path. It is not mapped: mapped pages would count as the program's memory, and a file that shrank would kill it.
class InputFile {
 public:
  /// A path or an address.
  explicit InputFile(const std::string& path);

  using Append = std::function<void(std::string_view)>;
  /// What `fill` appends, in a nameless file of the scratch folder.
  static InputFile temporary(const std::function<void(const Append&)>& fill);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// The bytes from `offset` to the end; 0 past it.
  [[nodiscard]] std::uint64_t size_from(std::uint64_t offset) const { return offset < size_ ? size_ - offset : 0; }

  /// Throws if the file ends first.
  void read_into(char* bytes, std::uint64_t offset, std::size_t count) const;
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const;
  [[nodiscard]] std::string read_up_to(std::uint64_t offset, std::size_t count) const;

 private:
  struct Descriptor;
  InputFile() = default;
  void adopt(int descriptor);

  std::shared_ptr<const Descriptor> descriptor_;
  std::shared_ptr<RemoteFile> remote_;
  std::uint64_t size_ = 0;
};

}  // namespace cloudsieve::formats
