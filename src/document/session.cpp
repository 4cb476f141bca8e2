#include "document/session.hpp"

#include <utility>

#include "document/sensor_view.hpp"
#include "formats/folder.hpp"
#include "formats/recording.hpp"

namespace cloudsieve {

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

std::vector<std::string> expand_folders(SavedLayer& layer) {
  Listed listed = with_folders_listed(layer.files);
  if (layer.files.size() == 1 && listed.files.size() > 1) {
    if (const std::string ending = ending_of_cloud(listed.files[0]); ending == ".bin" || ending == ".pcd")
      layer.frame = 0;
  }
  layer.files = std::move(listed.files);
  if (!layer.frame && !layer.files.empty() && is_recording(layer.files[0])) layer.frame = 0;
  return std::move(listed.warnings);
}

}  // namespace cloudsieve
