#include "viewer/app/preferences.hpp"

#include <cstdlib>

#include "core/address.hpp"
#include "core/text.hpp"
#include "formats/output_file.hpp"
#include "pipeline/source.hpp"
#include "steps/json.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

constexpr int preferences_version = 1;
constexpr std::size_t max_recent = 10;
constexpr std::size_t max_paths_together = 256;

float allowed_zoom(float factor) { return std::clamp(factor, 0.75F, 3.0F); }

fs::path state_folder() {
  const char* state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && *state == '/') return state;
  const char* home = std::getenv("HOME");
  return home != nullptr ? fs::path(home) / ".local/state" : fs::path();
}

}  // namespace

Preferences::Preferences() {
  if (state_folder().empty()) return;
  file_ = state_folder() / "cloudsieve/viewer.json";
  try {
    if (!fs::exists(file_)) return;
    const Json json = parse_json_file(file_);
    require_version(json, "viewer", preferences_version);
    recent = json.at("recent").get<decltype(recent)>();
    std::erase(recent, std::vector<std::string>());
    zoom = allowed_zoom(json.at("zoom"));
  } catch (const std::exception& error) {
    fmt::print(stderr, "cloudsieve: {}: {}\n", std::exchange(file_, ""), printable(error.what()));
  }
}

void Preferences::remember(std::vector<std::string> paths) {
  if (paths.empty() || names_sample(paths[0]) || paths.size() > max_paths_together) return;
  for (std::string& path : paths) path = absolute_name(path);
  std::erase(recent, paths);
  recent.insert(recent.begin(), std::move(paths));
  recent.resize(std::min(recent.size(), max_recent));
  write();
}

void Preferences::set_zoom(float factor) {
  zoom = allowed_zoom(factor);
  write();
}

void Preferences::write() const {
  if (file_.empty()) return;
  const Json json{{"cloudsieve_viewer", preferences_version}, {"zoom", zoom}, {"recent", recent}};
  try {
    fs::create_directories(fs::path(file_).parent_path());
    OutputFile output(file_, true);
    output.write(json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    output.commit();
  } catch (const std::exception& error) {
    fmt::print(stderr, "cloudsieve: {}\n", printable(error.what()));
  }
}

}  // namespace cloudsieve
