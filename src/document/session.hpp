#pragma once

#include <optional>
#include <span>
#include <vector>

#include "document/measurement.hpp"
#include "document/profile.hpp"

namespace cloudsieve {

/// All that a document is made from, as plain data.
struct Session {
  std::vector<SavedLayer> layers;  ///< The id of each is its place here.
  Look look;

  /// With none, the kept points are framed by the next three.
  std::optional<Camera> camera;
  View view = View::iso;
  Up up = Up::z;
  std::optional<bool> perspective;
  std::vector<Measurement> measurements;
  std::optional<Profile> profile;
  /// What the user has left open, a camera's cloud decides: it stands upright, and is seen from the sensor.
  bool is_view_given = false;
  bool is_up_given = false;
};

/// Waits for the device, unless the session has a camera.
Camera camera_for(std::span<const LayerPtr> layers, const Session& session, Size size);

/// Lists the folders among the layer's files, and returns the warnings. A lone folder of .bin or .pcd files becomes
/// frames, as does a recording.
std::vector<std::string> expand_folders(SavedLayer& layer);

}  // namespace cloudsieve
