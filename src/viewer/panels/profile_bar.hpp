#pragma once

#include "document/profile.hpp"
#include "viewer/tools/stroke_tool.hpp"

namespace cloudsieve {

/// In the window's units.
float profile_bar_height();

/// What the user has asked of the profile that is no edit to it.
struct ProfileRequests {
  bool fit = false;
  bool keep = false;  ///< To drop the points outside the section.
  bool close = false;
  std::optional<float> top;  ///< Where its bar is being dragged to.
};

/// The strip above a profile, from `corner` on. A level section starts at `height`, and slides over `heights`.
ProfileRequests draw_profile_bar(Profile& profile, ImVec2 corner, float width, double height,
                                 std::array<double, 2> heights);
/// The keys that step the section, turn it, and change its thickness.
void handle_section_keys(Section& section);

/// The tools that classify, on a plate over the profile.
void draw_stroke_tools(StrokeTool& tool, const LayerEditor& editor, const Viewport& viewport);
void handle_stroke_keys(StrokeTool& tool, const LayerEditor& editor);

}  // namespace cloudsieve
