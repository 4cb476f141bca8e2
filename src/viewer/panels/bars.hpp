#pragma once

// The strips along the window's top and bottom. Lengths are in the window's units.

#include <optional>
#include <string>

#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

class Playback;
class Workspace;

float toolbar_height();
float status_bar_height();
float playback_bar_height();

void draw_toolbar(Workspace& workspace);
/// A row for each recent file. Returns whether one was chosen, and so is being opened.
bool recent_rows(Workspace& workspace, std::size_t most);

struct Status {
  std::string device;
  Backend backend;
  std::optional<Tool> tool;  ///< None while there is no cloud.
  double frame_milliseconds = 0;
  std::uint32_t thinning = 0;
  std::string_view hint;  ///< If not empty, in place of the tool's.
};

void draw_status_bar(const Status& status);
/// Beneath the picture.
void draw_playback_bar(Playback& playback, const Viewport& viewport, bool is_enabled);

}  // namespace cloudsieve
