// PROJ is loaded on first use, into a link namespace of its own. It needs a newer C++ runtime than many systems have,
// and brings its own SQLite and OpenSSL; in the process's namespace those would clash with the graphics driver's, or
// with the ones that Python has loaded.
#include <dlfcn.h>

#include <array>
#include <clocale>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <utility>
#include <vector>

#include "core/crs/beside_proj.hpp"
#include "core/crs/proj.hpp"
#include "core/crs/systems.hpp"
#include "core/error.hpp"

namespace cloudsieve::proj {
namespace {

namespace fs = std::filesystem;

constexpr const char* remedy = "set CLOUDSIEVE_PROJ to a copy of an install's folder lib/cloudsieve/proj";

/// The copy that the user names, or that an install carries, or else the file that the build found.
fs::path installed(const fs::path& found) {
  if (const char* folder = std::getenv("CLOUDSIEVE_PROJ"); folder != nullptr && *folder != '\0')
    return folder / found.filename();
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&installed), &self);
  const fs::path carried = fs::path(self.dli_fname).parent_path() / "cloudsieve/proj" / found.filename();
  std::error_code ignored;
  return exists(carried, ignored) ? carried : found;
}

/// Where grids are looked for: PROJ's usual places, after the database's own folder.
std::vector<std::string> data_folders(const fs::path& database) {
  std::vector<std::string> folders{database.parent_path()};
  const char* listed = std::getenv("PROJ_DATA");
  std::istringstream list(listed != nullptr ? listed : "");
  for (std::string folder; std::getline(list, folder, ':');) folders.push_back(folder);
  if (const char* data = std::getenv("XDG_DATA_HOME")) {
    folders.push_back(fs::path(data) / "proj");
  } else if (const char* home = std::getenv("HOME")) {
    folders.push_back(fs::path(home) / ".local/share/proj");
  }
  folders.emplace_back("/usr/share/proj");
  return folders;
}

struct Library {
  void* handle = dlmopen(LM_ID_NEWLM, installed(CLOUDSIEVE_PROJ_LIBRARY).c_str(), RTLD_NOW);
  fs::path database = absolute(installed(CLOUDSIEVE_PROJ_DATABASE));
  std::vector<std::string> folders = data_folders(database);

  Library() {
    if (handle == nullptr) throw Error("PROJ cannot be loaded ({}); {}", dlerror(), remedy);
    // The namespace's C library would keep a pointer that the process's own setenv() may free.
    static std::array<char*, 1> no_variables{};
    *static_cast<char***>(dlsym(handle, "environ")) = no_variables.data();
  }
};

const Library& library() {
  static const Library library;
  return library;
}

class Context {
 public:
  Context() : context_(PROJ(context_create)(), PROJ(context_destroy)) {
    PROJ(log_func)(get(), &error, [](void* error, int, const char* text) { *static_cast<std::string*>(error) = text; });
    std::vector<const char*> folders;
    for (const std::string& folder : library().folders) folders.push_back(folder.c_str());
    PROJ(context_set_search_paths)(get(), static_cast<int>(folders.size()), folders.data());
    PROJ(context_set_enable_network)(get(), 0);
    if (PROJ(context_set_database_path)(get(), library().database.c_str(), nullptr, nullptr) == 0) {
      throw Error("PROJ cannot open {}; {}", library().database.native(), remedy);
    }
  }

  [[nodiscard]] PJ_CONTEXT* get() const { return context_.get(); }

  std::string error;

 private:
  std::unique_ptr<PJ_CONTEXT, decltype(&proj_context_destroy)> context_;
};

Context& thread_context() {
  thread_local Context context;
  return context;
}

}  // namespace

void* symbol(const char* name) {
  void* const handle = library().handle;
  // A C library sets up its character tables only for the threads that it starts, and in this call.
  [[maybe_unused]] thread_local const locale_t before =
      reinterpret_cast<decltype(&uselocale)>(dlsym(handle, "uselocale"))(LC_GLOBAL_LOCALE);
  void* const function = dlsym(handle, name);
  if (function == nullptr) throw Error("this PROJ is too old: it lacks {}", name);
  return function;
}

PJ_CONTEXT* context() { return thread_context().get(); }

std::string last_error() {
  std::string text = std::exchange(thread_context().error, {});
  if (text.starts_with("proj_")) text.erase(0, text.find(' ') + 1);
  return text;
}

}  // namespace cloudsieve::proj

void* cloudsieve::symbol_beside_proj(const std::filesystem::path& found, const char* name) {
  proj::symbol("proj_info");  // Readies the namespace for this thread.
  Lmid_t space = 0;
  dlinfo(proj::library().handle, RTLD_DI_LMID, &space);
  void* const handle = dlmopen(space, proj::installed(found).c_str(), RTLD_NOW);
  void* const function = handle != nullptr ? dlsym(handle, name) : nullptr;
  if (function == nullptr)
    throw Error("{} cannot be loaded ({}); {}", found.filename().native(), dlerror(), proj::remedy);
  return function;
}

const std::optional<std::string>& cloudsieve::obstacle_to_proj() {
  static const auto obstacle = []() -> std::optional<std::string> {
    try {
      proj::context();
      return std::nullopt;
    } catch (const Error& error) {
      return error.what();
    }
  }();
  return obstacle;
}
