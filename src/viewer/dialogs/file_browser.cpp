#include "viewer/dialogs/file_browser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/address.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_places = 10;

fs::path home() {
  const char* folder = std::getenv("HOME");
  return folder != nullptr ? folder : "/";
}

fs::path tidy(const fs::path& folder) {
  const fs::path normal = fs::absolute(folder.empty() ? "." : folder).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

std::string size_of_file(std::uintmax_t bytes) {
  const auto size = static_cast<double>(bytes);
  return size >= 1e9   ? fmt::format("{:.1f} GB", size / 1e9)
         : size >= 1e6 ? fmt::format("{:.1f} MB", size / 1e6)
                       : fmt::format("{:.0f} kB", std::ceil(size / 1e3));
}

bool icon_row(const std::string& name, Icon icon, const std::string& words, const std::string& note, bool is_selected) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float width = room();
  const float y = start.y + dp(9);
  ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
  const bool clicked = ImGui::Selectable(
      "", is_selected, ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups, {0, dp(18)});
  ImGui::PopID();
  ui_report::note(name, is_selected ? "on" : "off");
  draw_icon(icon, {start.x + dp(9), y}, dp(16), icon == Icon::folder ? colours::accent : colours::quiet);
  text_at({start.x + dp(25), y}, fitted(words, width - dp(34) - width_of(note)), colours::text);
  text_at({start.x + width - width_of(note), y}, note, colours::quiet);
  return clicked;
}

}  // namespace

fs::path typed_path(const fs::path& folder, const std::string& text) {
  if (text == "~" || text.starts_with("~/")) return home().string() + text.substr(1);
  return folder / text;
}

FileBrowser::FileBrowser(const fs::path& folder, Filter filter, const std::vector<fs::path>& places, bool takes_many)
    : filter_(std::move(filter)), places_{tidy(home())}, takes_many_(takes_many) {
  const auto offer = [&](const fs::path& place) {
    if (places_.size() < max_places && std::ranges::count(places_, tidy(place)) == 0) places_.push_back(tidy(place));
  };
  offer(".");
  std::ranges::for_each(places, offer);
  go_to(folder);
}

void FileBrowser::go_to(const fs::path& folder) {
  folder_ = tidy(folder);
  entries_.clear();
  anchor_ = 0;
  std::error_code problem;
  for (fs::directory_iterator entry(folder_, problem); !problem && entry != fs::directory_iterator();
       entry.increment(problem)) {
    std::error_code unreadable;
    const std::string name = entry->path().filename();
    const bool is_folder = entry->is_directory(unreadable);
    if (name.starts_with('.') || (!is_folder && !filter_(entry->path()))) continue;
    const std::uintmax_t bytes = is_folder ? 0 : entry->file_size(unreadable);
    entries_.push_back({name, is_folder, unreadable ? 0 : bytes});
  }
  problem_ = problem ? problem.message() : "";
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return a.is_folder != b.is_folder ? a.is_folder : strverscmp(a.name.c_str(), b.name.c_str()) < 0;
  });
}

std::vector<std::string> FileBrowser::selection() const {
  std::vector<std::string> paths;
  for (const Entry& entry : entries_) {
    if (entry.is_selected) paths.push_back(name_in_folder(folder_, entry.name));
  }
  return paths;
}

FileBrowser::Event FileBrowser::draw_path() {
  if (tool_button(Icon::up, "Parent folder", "The folder above", {.side = 25})) go_to(folder_.parent_path());
  ImGui::SameLine(0, dp(4));
  const auto typed = text_box("folder", folder_, "", -1);
  if (!typed) return Event::none;
  if (takes_many_ && is_address(*typed)) {
    for (Entry& entry : entries_) entry.is_selected = false;
    entries_.insert(entries_.begin(), {*typed, false, 0, true});
    return Event::chosen;
  }
  const fs::path path = typed_path(folder_, *typed);
  std::error_code absent;
  const bool is_file = fs::exists(path, absent) && !fs::is_directory(path, absent);
  go_to(is_file ? path.parent_path() : path);
  if (!is_file) return Event::none;
  // It may have an ending that the list leaves out.
  std::erase_if(entries_, [&](const Entry& entry) { return entry.name == path.filename(); });
  entries_.insert(entries_.begin(), {path.filename(), false, fs::file_size(path, absent), true});
  return Event::chosen;
}

void FileBrowser::draw_places(float height) {
  ImGui::BeginChild("places", {dp(160), height}, ImGuiChildFlags_AlwaysUseWindowPadding);
  for (const fs::path& place : places_) {
    const std::string name = place == places_[0] ? "Home" : place.has_filename() ? place.filename().string() : "/";
    if (icon_row("place " + name, Icon::folder, name, "", place == folder_)) go_to(place);
    tooltip(place.native());
  }
  ImGui::EndChild();
}

FileBrowser::Event FileBrowser::draw_entry(std::size_t index) {
  Entry& entry = entries_[index];
  if (!icon_row("file " + entry.name, entry.is_folder ? Icon::folder : Icon::file, entry.name,
                entry.is_folder ? "" : size_of_file(entry.bytes), entry.is_selected)) {
    return Event::none;
  }
  const ImGuiIO& io = ImGui::GetIO();
  if (takes_many_ && io.KeyCtrl) {
    entry.is_selected = !entry.is_selected;
    anchor_ = index;
    return Event::selected;
  }
  if (!takes_many_ || !io.KeyShift) anchor_ = index;
  for (std::size_t i = 0; i < entries_.size(); ++i)
    entries_[i].is_selected = i >= std::min(anchor_, index) && i <= std::max(anchor_, index);
  return ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) ? Event::chosen : Event::selected;
}

FileBrowser::Event FileBrowser::draw(float height) {
  Event event = draw_path();
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(10), dp(9)});
  draw_places(height);
  ImGui::SameLine();
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::well);
  // Each folder has its own place to scroll from.
  ImGui::BeginChild(ImGui::GetID(folder_.c_str()), {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  if (!problem_.empty()) text(problem_, colours::problem);
  if (problem_.empty() && entries_.empty()) text("Nothing of this kind is here", colours::quiet);
  std::optional<fs::path> entered;
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(entries_.size())); clipper.Step();) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Event own = draw_entry(i);
      if (own == Event::chosen && entries_[i].is_folder) entered = folder_ / entries_[i].name;
      if (own != Event::none && !entries_[i].is_folder) event = own;
    }
  }
  ImGui::EndChild();
  if (entered) go_to(*entered);
  return event;
}

}  // namespace cloudsieve
