#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace cloudsieve::formats {

/// A file on a web server, read by range requests. Any thread may read it. Its errors leave out the address.
class RemoteFile {
 public:
  /// The same one for the same address, for as long as anything holds it.
  static std::shared_ptr<RemoteFile> open(const std::string& address);

  explicit RemoteFile(std::string address);

  [[nodiscard]] std::uint64_t size() const { return version_.size; }
  /// Of bytes that the file has. Throws if it is no longer the one that was opened.
  void read_into(char* bytes, std::uint64_t offset, std::size_t count);

 private:
  struct Version {
    std::uint64_t size = 0;
    std::string tag;
    std::string date;
    bool operator==(const Version&) const = default;
  };
  struct Answer;
  using Connection = std::unique_ptr<void, void (*)(void*)>;

  Connection take_connection();
  Answer ask(std::uint64_t offset, std::size_t count);
  Answer ask_patiently(std::uint64_t offset, std::size_t count);

  std::string address_;
  Version version_;
  std::mutex mutex_;  ///< For the rest.
  std::vector<Connection> idle_;
  std::map<std::uint64_t, std::string> kept_;  ///< The first answers, which are the header and the index, by offset.
  std::size_t kept_bytes_ = 0;
};

}  // namespace cloudsieve::formats
