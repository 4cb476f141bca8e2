#include "formats/ros/database.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <cstring>

#include "core/error.hpp"
#include "formats/ros/cursor.hpp"

namespace cloudsieve::formats::ros {

/// A file system for SQLite that holds one InputFile, which may have no name.
struct Database::Disk {
  struct File : sqlite3_file {
    const Disk* disk;
  };

  explicit Disk(InputFile opened) : file(std::move(opened)), name(fmt::format("cloudsieve-{}", fmt::ptr(this))) {
    const std::string start = file.read(0, 100);
    Cursor header(start, 1, /*big_endian=*/true);
    header.take(16);
    const auto page = header.number<std::uint16_t>();
    header.take(10);
    // SQLite refuses the whole of a file that is shorter than its header says.
    size = std::max(file.size(), std::uint64_t{page == 1 ? 65536U : page} * header.number<std::uint32_t>());

    system = *sqlite3_vfs_find(nullptr);
    system.szOsFile = sizeof(File);
    system.zName = name.c_str();
    system.pAppData = this;
    system.xOpen = open;
    system.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) { return *exists = 0; };
    system.xFullPathname = [](sqlite3_vfs*, const char* path, int room, char* whole) {
      sqlite3_snprintf(room, whole, "%s", path);
      return SQLITE_OK;
    };
    sqlite3_vfs_register(&system, 0);
  }
  ~Disk() { sqlite3_vfs_unregister(&system); }
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;

  static int read(sqlite3_file* opened, void* bytes, int count, sqlite3_int64 offset) noexcept {
    try {
      static_cast<File*>(opened)->disk->file.read_into(static_cast<char*>(bytes), offset, count);
      return SQLITE_OK;
    } catch (const std::exception&) {
      // A short read would count as zeros.
      return SQLITE_IOERR_READ;
    }
  }

  static int open(sqlite3_vfs* system, const char* /*name*/, sqlite3_file* opened, int flags, int* given_flags) {
    static constexpr sqlite3_io_methods methods{
        .iVersion = 1,
        .xClose = [](sqlite3_file*) { return SQLITE_OK; },
        .xRead = read,
        .xWrite = [](sqlite3_file*, const void*, int, sqlite3_int64) { return SQLITE_READONLY; },
        .xTruncate = [](sqlite3_file*, sqlite3_int64) { return SQLITE_READONLY; },
        .xSync = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xFileSize =
            [](sqlite3_file* own, sqlite3_int64* bytes) {
              *bytes = static_cast<sqlite3_int64>(static_cast<File*>(own)->disk->size);
              return SQLITE_OK;
            },
        .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xCheckReservedLock = [](sqlite3_file*, int* is_locked) { return *is_locked = 0; },
        .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
        .xSectorSize = [](sqlite3_file*) { return 0; },
        .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_IMMUTABLE; }};
    opened->pMethods = nullptr;
    if ((flags & SQLITE_OPEN_MAIN_DB) == 0) return SQLITE_CANTOPEN;
    opened->pMethods = &methods;
    static_cast<File*>(opened)->disk = static_cast<const Disk*>(system->pAppData);
    if (given_flags != nullptr) *given_flags = flags;
    return SQLITE_OK;
  }

  InputFile file;
  std::string name;
  std::uint64_t size = 0;
  sqlite3_vfs system{};
};

Database::Database(const InputFile& file) : disk_(std::make_unique<Disk>(file)) {
  open("recording", disk_->name.c_str());
}

Database::Database(const std::filesystem::path& path) { open(absolute(path).c_str(), nullptr); }

Database::~Database() = default;

void Database::open(const char* name, const char* file_system) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(name, &opened, SQLITE_OPEN_READONLY, file_system);
  connection_ = {opened, sqlite3_close};
  if (status != SQLITE_OK) throw Error("SQLite cannot open it: {}", sqlite3_errstr(status));
  // A view could compute for ever.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite3_drop_modules(opened, nullptr);
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, static_cast<int>(max_unpacked_bytes));
  query("PRAGMA cell_size_check = ON", {}, {});
  query("PRAGMA cache_size = 64", {}, {});
}

bool Database::is_cut() const { return disk_ && disk_->size > disk_->file.size(); }

void Database::query(const char* sql, std::initializer_list<std::int64_t> parameters,
                     const std::function<void(const Row&)>& visit) const {
  const std::scoped_lock turn(mutex_);
  sqlite3_stmt* statement = nullptr;
  int status = sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  if (status == SQLITE_OK) {
    for (int place = 0; const std::int64_t parameter : parameters) sqlite3_bind_int64(statement, ++place, parameter);
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
      if (visit) visit(Row(statement));
    }
  }
  if (status == SQLITE_DONE) return;
  if (is_cut() && status != SQLITE_ERROR) throw Error("the file ends before a page that it needs; it is truncated");
  throw Error("SQLite says: {}", printable(sqlite3_errmsg(connection_.get())));
}

std::int64_t Database::Row::number(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view Database::Row::bytes(int column) const {
  const auto* first = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  if (first == nullptr) return "";
  return {first, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

}  // namespace cloudsieve::formats::ros
