#include "viewer/panels/overlay.hpp"

#include "document/sensor_view.hpp"
#include "formats/format.hpp"
#include "viewer/app/wording.hpp"
#include "viewer/panels/bars.hpp"
#include "viewer/panels/look_panel.hpp"
#include "viewer/panels/readings.hpp"
#include "viewer/widgets/ui_report.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

constexpr auto news_lasts = std::chrono::seconds(4);

ImVec2 place_in(const Viewport& viewport, float across, float down, ImVec2 shift = {}) {
  return {std::lerp(viewport.min().x, viewport.max().x, across) + dp(shift.x),
          std::lerp(viewport.min().y, viewport.max().y, down) + dp(shift.y)};
}

void view_buttons(Workspace& workspace) {
  begin_plate("views", place_in(workspace.rig.viewport, 1, 0, {-12, 12}), {1, 0}, {4, 4});
  for (const auto& [name, view, tip] : {std::tuple{"3D", View::iso, "From above and aside, in perspective (0)"},
                                        {"Top", View::top, "From above (1)"},
                                        {"Front", View::front, "From the front (2)"},
                                        {"Side", View::side, "From the side (3)"}}) {
    if (flat_button(name, tip)) workspace.rig.look_from(view);
    ImGui::SameLine(0, 0);
  }
  if (workspace.is_ready() && sensor_of(workspace.current())) {
    if (flat_button("Sensor", "The way that the sensor looks, from just behind it (4)")) {
      workspace.rig.destination.reset();
      look_from_sensor(workspace.rig.camera, workspace.current());
    }
    ImGui::SameLine(0, 0);
  }
  if (flat_button("Fit", "Frame the kept points (F)")) workspace.rig.fit();
  divider();
  if (flat_button("Ortho", "Orthographic: no perspective (P)", !workspace.rig.camera.perspective))
    workspace.rig.camera.perspective = !workspace.rig.camera.perspective;
  // Look has it too.
  const bool has_room = workspace.rig.viewport.max().x - workspace.rig.viewport.min().x > dp(520);
  if (!workspace.shows_look_panel && workspace.is_ready() && has_room) {
    divider();
    ImGui::BeginChild("colour", {dp(128), dp(26)});
    colour_choice(workspace.editor());
    tooltip("What the points are coloured by");
    ImGui::EndChild();
  }
  ImGui::End();
}

/// Returns whether Cancel was pressed.
bool progress_plate(const Workspace& workspace, const char* name, const std::string& title, double progress) {
  const Viewport& viewport = workspace.rig.viewport;
  begin_plate("progress",
              workspace.has_cloud() ? place_in(viewport, 0.5F, 1, {0, -110}) : place_in(viewport, 0.5F, 0.45F),
              {0.5F, 0.5F}, {16, 14}, dp(400));
  ImGui::AlignTextToFramePadding();
  text(fitted(title, room() - dp(90)));
  ui_report::note(name, workspace.opener.preview() ? "preview" : "");
  align_right(dp(76));
  const bool cancelled = button("Cancel", "", dp(76));
  progress_bar(progress);
  ImGui::End();
  return cancelled;
}

void welcome(Workspace& workspace) {
  begin_plate("welcome", place_in(workspace.rig.viewport, 0.5F, 0.42F), {0.5F, 0.5F}, {26, 24}, dp(400));
  bold_text("Drop a point cloud here", 22);
  wrapped_text(formats::format_names_in_words() + "; several tiles, a folder of frames, or a session.", colours::quiet);
  ImGui::Dummy({0, dp(4)});
  const float width = share_of_row(2);
  if (main_button("Open…", width)) workspace.prompt.dialog = Dialog::open;
  ImGui::SameLine();
  if (button("Try the sample", "", width)) workspace.notice.attempt([&] { workspace.open_paths({"sample"}); });
  if (!workspace.preferences.recent.empty()) heading("RECENT");
  recent_rows(workspace, 4);
  ImGui::End();
}

/// One that is accepted leaves the list, and the last takes the notice with it.
void offer_buttons(Notice& notice) {
  for (std::size_t i = 0; i < notice.offers.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    if (!button(notice.offers[i].label, "")) continue;
    const std::function<void()> accept = notice.offers[i].accept;
    notice.offers.erase(notice.offers.begin() + static_cast<std::ptrdiff_t>(i));
    if (notice.offers.empty()) notice = {};
    notice.attempt(accept);
    return;
  }
}

void notice_plate(Notice& notice, const Viewport& viewport) {
  const bool is_news = notice.kind == Notice::Kind::news;
  if (is_news && std::chrono::steady_clock::now() - notice.time > news_lasts) notice = {};
  if (notice.text.empty()) return;
  // News may quote a command.
  const std::string words = is_news ? notice.text : in_window_words(notice.text);
  const float across = viewport.max().x - viewport.min().x;
  const float width = std::min({dp(620), across - dp(24), width_of(words) + dp(is_news ? 32 : 60)});
  begin_plate("notice", place_in(viewport, 0.5F, 1, {0, -64}), {0.5F, 1}, {14, 10}, width, dp(220));
  ImGui::PushTextWrapPos(width - dp(is_news ? 14 : 42));
  text(words, is_news ? colours::text : notice.kind == Notice::Kind::warning ? colours::accent : colours::problem);
  ImGui::PopTextWrapPos();
  ui_report::note("notice", words);
  if (!is_news) {
    align_right(dp(15));
    if (tool_button(Icon::close, "Dismiss", "", {.side = 17})) notice = {};
  }
  offer_buttons(notice);
  ImGui::End();
}

}  // namespace

void draw_foreground(Workspace& workspace) {
  Foreground& foreground = workspace.foreground;
  const char* name = workspace.opener.is_busy() ? "opening" : "working";
  foreground.is_cancelled |= progress_plate(workspace, name, foreground.work.title, foreground.progress);
}

void draw_overlay(Workspace& workspace) {
  if (workspace.has_cloud()) view_buttons(workspace);
  if (workspace.is_ready()) draw_readings(workspace.document, workspace.editor());
  if (workspace.opener.is_busy()) {
    Opener& opener = workspace.opener;
    if (progress_plate(workspace, "opening", opener.title(), opener.progress())) opener.cancel();
  } else if (!workspace.has_cloud()) {
    welcome(workspace);
  }
  notice_plate(workspace.notice, workspace.rig.viewport);
}

}  // namespace cloudsieve
