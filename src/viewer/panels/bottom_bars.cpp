#include "viewer/panels/bars.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

std::string_view hint_for(std::optional<Tool> tool) {
  if (!tool) return "";
  switch (*tool) {
    case Tool::distance: return "Click two points to measure between them  ·  Esc to stop";
    case Tool::angle: return "Click three points; the angle is at the second  ·  Esc to stop";
    case Tool::align:
      return "Drag a handle; Ctrl turns in steps of 15°  ·  Click one place on each layer for a pair  ·  Esc to stop";
    case Tool::lasso: return "Drag round the points, or click each corner and then the first again  ·  Esc to stop";
    default:
      return "Drag to orbit  ·  Right-drag to pan  ·  Scroll to zoom  ·  Double-click to focus  ·  Click to read a "
             "point";
  }
}

}  // namespace

void draw_status_bar(const Status& status) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float top = window.y - status_bar_height();
  begin_bar("status", {0, top}, window, colours::bar, {0, 0});
  ImGui::GetWindowDrawList()->AddRectFilled({0, top}, {window.x, top + 1}, colours::line);
  ui_report::note("status", {0, top}, window);
  ImGui::PushFont(nullptr, 13);
  const float y = (top + window.y) / 2;
  float x = window.x - dp(14);
  const auto put = [&](const char* name, std::string_view words, ImU32 colour, float least = 0) {
    text_at({x - width_of(words), y}, words, colour);
    ui_report::note(name, {x - width_of(words), top}, {x, window.y}, words);
    x -= std::max(width_of(words), least) + dp(10);
  };
  put("frame time", fmt::format("{:.1f} ms", status.frame_milliseconds), colours::text, dp(52));
  put("device", status.device, colours::quiet);
  put("mode", name_of(status.backend), colours::kept);
  if (status.thinning > 0)
    put("thinning", fmt::format("1 point in {} while moving", 1 << status.thinning), colours::accent);
  text_at({dp(14), y}, fitted(status.hint.empty() ? hint_for(status.tool) : status.hint, x - dp(24)), colours::quiet);
  ImGui::PopFont();
  ImGui::End();
}

float status_bar_height() { return std::round(dp(26)); }

}  // namespace cloudsieve
