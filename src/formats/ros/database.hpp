#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <string_view>

#include "formats/input_file.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace cloudsieve::formats::ros {

/// An SQLite database that is only read, and not trusted. Threads take turns at it.
class Database {
 public:
  /// It touches nothing on the disk. Of a file that was cut off, the pages before the cut can be read.
  explicit Database(const InputFile& file);
  /// With the changes in its write-ahead log, for which SQLite may make a file beside it.
  explicit Database(const std::filesystem::path& path);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    [[nodiscard]] std::int64_t number(int column) const;
    [[nodiscard]] std::string_view bytes(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  /// The visitor must not use the database.
  void query(const char* sql, std::initializer_list<std::int64_t> parameters,
             const std::function<void(const Row&)>& visit) const;
  /// Whether the file is shorter than its header says.
  [[nodiscard]] bool is_cut() const;

 private:
  struct Disk;

  void open(const char* name, const char* file_system);

  std::unique_ptr<Disk> disk_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_{nullptr, nullptr};
  mutable std::mutex mutex_;
};

}  // namespace cloudsieve::formats::ros
