#include "viewer/app/playback.hpp"
#include "viewer/panels/bars.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr float pace_width = 98;

double seconds_in(Nanoseconds time) { return static_cast<double>(time) / one_second; }

/// "1:07.25"
std::string clock_text(Nanoseconds time) {
  const Nanoseconds hundredths = (time + one_second / 200) / (one_second / 100);
  return fmt::format("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100);
}

std::string text_of(Pace pace) {
  if (!pace.is_timed) return fmt::format("{} fps", pace.rate);
  return pace.rate == 1 ? "Real time" : fmt::format("{}×", pace.rate);
}

void transport_buttons(Playback& playback) {
  if (tool_button(Icon::previous, "Previous frame", "Previous frame (Left)", {.side = 25})) playback.step(-1);
  ImGui::SameLine(0, dp(2));
  if (tool_button(playback.is_playing() ? Icon::pause : Icon::play, "Play", "Play or pause (Space)",
                  {.lit = playback.is_playing(), .side = 25})) {
    playback.play(!playback.is_playing());
  }
  ImGui::SameLine(0, dp(2));
  if (tool_button(Icon::next, "Next frame", "Next frame (Right)", {.side = 25})) playback.step(1);
}

void timeline(Playback& playback, float width) {
  const std::span<const Nanoseconds> times = playback.times();
  if (times.empty()) {
    auto frame = static_cast<double>(playback.place());
    if (slider("timeline", frame, {0, static_cast<double>(playback.size() - 1), false, 1}, width))
      playback.seek(static_cast<std::size_t>(frame));
    return;
  }
  double seconds = seconds_in(times[playback.place()] - times[0]);
  if (slider("timeline", seconds, {0, seconds_in(times.back() - times[0]), false, 1e-6}, width))
    playback.seek(frame_at(times, times[0] + std::llround(seconds * one_second)));
}

void pace_choice(Playback& playback) {
  if (!begin_choice("frame rate", text_of(playback.pace()))) return;
  const auto row = [&](Pace pace) {
    if (menu_row(text_of(pace), pace == playback.pace())) playback.set_pace(pace);
  };
  if (!playback.times().empty()) {
    for (const double speed : {0.1, 0.25, 0.5, 1.0, 2.0, 5.0}) row({true, speed});
    heading("EVERY FRAME");
  }
  for (const double rate : {1, 2, 5, 10, 20, 30, 60}) row({false, rate});
  ImGui::EndPopup();
}

}  // namespace

void draw_playback_bar(Playback& playback, const Viewport& viewport, bool is_enabled) {
  const ImVec2 picture_end = viewport.max();
  begin_bar("playback", {viewport.min().x, picture_end.y},
            {picture_end.x, ImGui::GetIO().DisplaySize.y - status_bar_height()}, colours::panel, {10, 8});
  ImGui::BeginDisabled(!is_enabled);
  transport_buttons(playback);
  ImGui::SameLine();

  const std::span<const Nanoseconds> times = playback.times();
  const float counter_width = width_of(fmt::format("{0} / {0}", playback.size())) + dp(8);
  const float clock_width = times.empty() ? 0 : width_of(clock_text(times.back() - times[0])) + dp(16);
  timeline(playback, room() - clock_width - counter_width - dp(pace_width + 18));
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  if (!times.empty()) {
    const float start = ImGui::GetCursorPosX();
    const std::string clock = clock_text(times[playback.shown()] - times[0]);
    text(clock);
    ui_report::note("time", clock);
    const FrameInfo* frame = frame_info_of(playback.layer().pipeline->cloud().header());
    tooltip("Stamp " + stamp_text(frame != nullptr ? frame->stamp : times[playback.shown()]));
    ImGui::SameLine(start + clock_width);
  }
  const std::string counter = fmt::format("{} / {}", playback.shown() + 1, playback.size());
  text(counter, times.empty() ? colours::text : colours::quiet);
  ui_report::note("frame", counter);
  tooltip(fmt::format("Commands and saved files count from 0, and call it frame {}", playback.shown()));
  align_right(dp(pace_width));
  pace_choice(playback);
  ImGui::EndDisabled();
  ImGui::End();
}

float playback_bar_height() { return std::round(dp(41)); }

}  // namespace cloudsieve
