#include "viewer/widgets/ui_report.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

namespace cloudsieve::ui_report {
namespace {

using Json = nlohmann::json;

const char* const file = std::getenv("CLOUDSIEVE_UI_REPORT");
Json widgets;
std::string clipboard;
int last_input_frame = 1;

}  // namespace

void note(std::string_view name, ImVec2 min, ImVec2 max, std::string_view text) {
  if (file != nullptr) widgets[std::string(name)] = {{"box", {min.x, min.y, max.x, max.y}}, {"text", text}};
}

void note(std::string_view name, std::string_view text) {
  note(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), text);
}

void note_clipboard(std::string_view text) { clipboard = text; }

void finish_frame(bool idle, bool had_input) {
  if (file == nullptr) return;
  if (had_input) last_input_frame = ImGui::GetFrameCount();
  if (!clipboard.empty()) note("clipboard", {}, {}, clipboard);
  const Json report{{"frame", ImGui::GetFrameCount()},
                    {"last_input_frame", last_input_frame},
                    {"idle", idle},
                    {"widgets", std::exchange(widgets, {})}};
  const std::string draft = std::string(file) + ".new";
  std::ofstream(draft) << report.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::filesystem::rename(draft, file);
}

}  // namespace cloudsieve::ui_report
