#include "document/session.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "document/sensor_view.hpp"
#include "formats/format.hpp"
#include "formats/recording.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

std::string ending_of(const fs::path& file) { return lower_case(formats::unpacked_name(file).extension().native()); }

std::vector<std::string> clouds_in(const fs::path& folder) {
  // Poses, times and notes often lie beside the clouds, as text.
  std::map<std::string, std::vector<std::string>> by_ending;
  std::error_code problem;
  for (fs::directory_iterator entry(folder, problem); !problem && entry != fs::directory_iterator();
       entry.increment(problem)) {
    const fs::path& path = entry->path();
    std::error_code unreadable;
    if (has_cloud_ending(path) && !path.filename().native().starts_with('.') && !entry->is_directory(unreadable))
      by_ending[ending_of(path) == ".laz" ? ".las" : ending_of(path)].push_back(path);
  }
  if (problem) throw Error("{}: {}", folder.string(), problem.message());
  if (by_ending.empty()) throw Error("{}: there is no point cloud in this folder", folder.string());
  if (by_ending.size() > 1) by_ending.erase(".txt");
  auto files = std::ranges::max_element(by_ending, {}, [](const auto& group) { return group.second.size(); })->second;
  std::ranges::sort(files,
                    [](const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

}  // namespace

Camera camera_for(std::span<const LayerPtr> layers, const Session& session, Size size) {
  const std::optional<Up> upright = session.is_up_given || layers.empty() ? std::nullopt : up_of_camera(*layers[0]);
  Camera camera = session.camera.value_or(Camera{.up_axis = upright.value_or(session.up)});
  if (!session.camera) camera.look(session.view);
  camera.perspective = session.perspective.value_or(camera.perspective);
  if (session.camera) return camera;
  for (const LayerPtr& layer : layers) layer->pipeline->wait_for_numbers();
  camera.fit(framed_bounds(layers), size);
  const bool is_view_open = session.view == View::iso && !session.is_view_given && camera.perspective;
  if (!layers.empty() && (session.view == View::sensor || (upright && is_view_open)))
    look_from_sensor(camera, *layers[0]);
  return camera;
}

void expand_folders(SavedLayer& layer) {
  std::vector<std::string> files;
  for (const std::string& name : layer.files) {
    std::error_code absent;
    if (names_sample(name) || !fs::is_directory(name, absent) || is_recording(name)) {
      files.push_back(name);
      continue;
    }
    std::ranges::move(clouds_in(name), std::back_inserter(files));
    const std::string ending = ending_of(files.back());
    if (layer.files.size() == 1 && files.size() > 1 && (ending == ".bin" || ending == ".pcd")) layer.frame = 0;
  }
  layer.files = std::move(files);
  if (!layer.frame && !layer.files.empty() && is_recording(layer.files[0])) layer.frame = 0;
}

}  // namespace cloudsieve
