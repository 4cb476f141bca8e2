#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "render/camera.hpp"
#include "render/look.hpp"
#include "render/measurement.hpp"

namespace cloudsieve {

/// All that a view is made from, as plain data.
struct Session {
  std::vector<std::string> files;
  std::vector<std::string> columns;
  std::vector<std::size_t> hidden;   ///< Places in `files`, in order.
  std::optional<std::size_t> frame;  ///< If set, the files are frames, and this one is shown.
  std::vector<Step> steps;

  std::string colour;
  bool by_rank = false;
  std::optional<ColourRange> colour_range;
  Look look;

  /// With none, the kept points are framed by the next three.
  std::optional<Camera> camera;
  View view = View::iso;
  Up up = Up::z;
  std::optional<bool> perspective;
  std::vector<Measurement> measurements;

  /// The files that make the cloud: all of them, or the one frame.
  [[nodiscard]] std::span<const std::string> files_to_read() const {
    return frame ? std::span(files).subspan(*frame, 1) : std::span(files);
  }
};

/// Gives a pipeline of the session's files its steps and colours, or throws if they do not fit it.
void apply_session(Pipeline& pipeline, const Session& session);

/// Waits for the device, unless the session has a camera.
Camera camera_for(Pipeline& pipeline, const Session& session, Size size);

/// Replaces each folder among the session's files with the clouds in it of its commonest format, in the order of the
/// numbers in their names. A lone folder of .bin or .pcd files becomes frames.
void expand_folders(Session& session);

}  // namespace cloudsieve
