#pragma once

// For tests that drive the real window. If CLOUDSIEVE_UI_REPORT names a file, every frame replaces it with JSON that
// says where each named widget is and what it shows. Otherwise these do nothing.

#include <imgui.h>

#include <string_view>

namespace cloudsieve::ui_report {

void note(std::string_view name, ImVec2 min, ImVec2 max, std::string_view text = {});
/// Notes the widget that was just made.
void note(std::string_view name, std::string_view text = {});
/// What the window last put on the clipboard. It stays in the report as "clipboard".
void note_clipboard(std::string_view text);

/// `idle` is whether the viewer has nothing left to do until the next input.
void finish_frame(bool idle, bool had_input);

}  // namespace cloudsieve::ui_report
