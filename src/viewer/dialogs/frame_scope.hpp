#pragma once

#include <filesystem>

#include "pipeline/saving.hpp"
#include "viewer/app/workspace.hpp"

namespace cloudsieve {

/// The save dialog's choice between the frame that is shown and all of a layer's frames, or between one file and one
/// for each of its tiles.
class FrameScope {
 public:
  FrameScope(const Layer& layer, Dialog kind);

  /// Nothing for a layer with neither. Returns whether the user chose another.
  bool draw(const std::filesystem::path& path);
  /// What its rows leave of the height that the list of files would have.
  [[nodiscard]] float room_for_list(float height) const;

  [[nodiscard]] bool is_all() const { return chosen_ != Choice::shown; }
  /// What saving under this name makes: that file, or a folder of that name without its ending.
  [[nodiscard]] std::filesystem::path target(const std::filesystem::path& path) const;

  /// These are for all frames. The first saves points or boxes,
  [[nodiscard]] SaveJob prepare(const Workspace& workspace, const Output& output) const;
  /// and the second draws in the foreground, and leaves a notice.
  void take_pictures(Workspace& workspace, const std::filesystem::path& path, Size size) const;

 private:
  enum class Choice : std::uint8_t { shown, each, together };

  Dialog kind_;
  bool has_frames_;
  bool has_tiles_;
  Choice chosen_;
};

}  // namespace cloudsieve
