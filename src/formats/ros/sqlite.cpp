// rosbag2's SQLite storage. Every version has the tables topics(id, name, type, serialization_format) and
// messages(id, topic_id, timestamp, data).
#include "formats/ros/cursor.hpp"
#include "formats/ros/database.hpp"
#include "formats/ros/ros.hpp"
#include "formats/ros/storage.hpp"

namespace cloudsieve::formats {
namespace ros {
namespace {

/// Rows are found by their ids, since the index of times is of no use in a file that was cut off.
class SqliteFile final : public Storage {
 public:
  explicit SqliteFile(const StorageRequest& request) {
    open(request);
    read_topics();
    std::string fault;
    try {
      scan(request.progress);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      if (blocks.empty()) throw Error("none of its messages can be read: {}", error.what());
      fault = error.what();
    }
    if (database_->is_cut()) {
      drop_unreadable_end();
      warnings.push_back(
          fmt::format("it was cut off at byte {}, and was read up to there", with_commas(request.file.size())));
    } else if (!fault.empty()) {
      warnings.push_back(fmt::format("it is damaged ({}), and was read up to there", fault));
    }
  }

  void list(std::size_t block, const Visitor& visit) const override {
    // With a limit, SQLite does not look at the row after the last, which may be lost.
    database_->query("SELECT rowid, topic_id, timestamp FROM messages NOT INDEXED WHERE rowid >= ? LIMIT ?",
                     {rows_[block].first, rows_[block].count}, [&](const Database::Row& row) { visit(entry_of(row)); });
  }

  [[nodiscard]] std::string read(std::size_t /*block*/, const Entry& entry) const override {
    std::string bytes;
    database_->query("SELECT data FROM messages WHERE rowid = ?", {static_cast<std::int64_t>(entry.place)},
                     [&](const Database::Row& row) { bytes = row.bytes(0); });
    return bytes;
  }

 private:
  static constexpr std::int64_t block_rows = 1024;

  struct Rows {
    std::int64_t first;
    std::int64_t count;
  };

  static Entry entry_of(const Database::Row& row) {
    return {std::clamp<Nanoseconds>(row.number(2), 0, latest_time), static_cast<std::uint64_t>(row.number(0)),
            static_cast<std::uint32_t>(row.number(1))};
  }

  /// A recorder that was killed may have left its latest messages, or all of them, in a write-ahead log.
  void open(const StorageRequest& request) {
    const std::filesystem::path log = request.path.native() + "-wal";
    if (std::error_code absent; file_size(log, absent) > 0 && !absent) {
      try {
        database_ = std::make_unique<Database>(request.path);
        return;
      } catch (const Error& error) {
        warnings.push_back(
            fmt::format("the messages in {} were left out ({}); copy both files to a folder that can be written",
                        log.filename().native(), error.what()));
      }
    }
    database_ = std::make_unique<Database>(request.file);
  }

  void read_topics() {
    try {
      std::size_t count = 0;
      database_->query("SELECT id, name, type, serialization_format FROM topics", {}, [&](const Database::Row& row) {
        if (++count > max_channels) throw Error("it has more topics than the limit of {}", with_commas(max_channels));
        const auto text = [&](int column) { return Cursor::checked_name(row.bytes(column)); };
        channels[static_cast<std::uint32_t>(row.number(0))] = {text(1), text(2), text(3)};
      });
    } catch (const Error& error) {
      throw Error("it is no database of rosbag2's that can be read: {}", error.what());
    }
  }

  void scan(const Progress& progress) {
    std::optional<std::int64_t> previous;
    database_->query("SELECT rowid, topic_id, timestamp FROM messages NOT INDEXED", {}, [&](const Database::Row& row) {
      if (std::exchange(previous, row.number(0)) >= row.number(0)) throw Error("its rows are out of order");
      if (rows_.empty() || rows_.back().count == block_rows) {
        rows_.push_back({row.number(0), 0});
        blocks.emplace_back();
        if (progress) progress(0);
      }
      ++rows_.back().count;
      blocks.back().note(entry_of(row));
    });
  }

  /// A long message goes on in pages after that of its row.
  void drop_unreadable_end() {
    for (; !blocks.empty(); blocks.pop_back(), rows_.pop_back()) {
      std::vector<Entry> entries;
      list(blocks.size() - 1, [&](const Entry& entry) { entries.push_back(entry); });
      const auto is_lost = [&](const Entry& entry) {
        try {
          return read(0, entry).empty();
        } catch (const Error&) {
          return true;
        }
      };
      rows_.back().count = std::ranges::find_if(entries, is_lost) - entries.begin();
      if (rows_.back().count > 0) return;
    }
  }

  std::unique_ptr<Database> database_;
  std::vector<Rows> rows_;  ///< Of each block.
};

}  // namespace
}  // namespace ros

std::unique_ptr<ros::Storage> open_sqlite(const ros::StorageRequest& request) {
  return std::make_unique<ros::SqliteFile>(request);
}

}  // namespace cloudsieve::formats
