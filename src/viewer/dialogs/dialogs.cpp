#include "viewer/dialogs/dialogs.hpp"

#include "document/session_file.hpp"
#include "steps/against.hpp"
#include "viewer/app/shortcuts.hpp"
#include "viewer/dialogs/columns_dialog.hpp"
#include "viewer/widgets/ui_report.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

bool is_for_saving(Dialog dialog) { return dialog >= Dialog::save_points && dialog <= Dialog::save_picture; }

void unsaved_dialog(Workspace& workspace) {
  bold_text("Save your work first?", 19);
  ui_report::note("unsaved");
  wrapped_text(
      "The steps or measurements have changed since anything was saved. A session keeps them all, with the view.",
      colours::quiet);
  ImGui::Dummy({0, dp(6)});
  if (button("Discard", "", dp(90))) {
    workspace.prompt.dialog = Dialog::none;
    workspace.notice.attempt(std::exchange(workspace.prompt.once_saved, nullptr));
  }
  align_right(dp(90 + 2 * 120) + 2 * ImGui::GetStyle().ItemSpacing.x);
  if (button("Cancel", "", dp(90))) workspace.prompt.dialog = Dialog::none;
  ImGui::SameLine();
  if (button("Save points…", "", dp(120))) workspace.prompt.dialog = Dialog::save_points;
  ImGui::SameLine();
  if (main_button("Save session…", dp(120))) workspace.prompt.dialog = Dialog::save_session;
}

/// The heading of a dialog that opens files, and the verb on its button.
std::pair<const char*, const char*> words_of(Dialog dialog) {
  switch (dialog) {
    case Dialog::add_files: return {"Add to this layer", "Add"};
    case Dialog::add_layer: return {"Add a layer", "Add"};
    case Dialog::reference: return {"Choose the reference", "Use"};
    default: return {"Open", "Open"};
  }
}

void take_as_reference(Workspace& workspace, const std::vector<std::string>& paths) {
  if (std::ranges::any_of(paths, names_json)) throw Error("a session or a recipe cannot be a reference");
  SavedLayer chosen{.files = paths};
  expand_folders(chosen);
  workspace.prompt.on_reference(workspace.editor(), to_text(ReferenceFiles{chosen.files}));
  workspace.prompt.dialog = Dialog::none;
}

void shortcuts_dialog(Workspace& workspace) {
  bold_text("Mouse and keys", 19);
  align_right(dp(24));
  if (tool_button(Icon::close, "Close", "", {.side = 24})) workspace.prompt.dialog = Dialog::none;
  draw_shortcut_sheet();
}

}  // namespace

void Dialogs::start(Workspace& workspace) {
  browser_.reset();
  save_.reset();
  problem_.clear();
  std::vector<fs::path> places;
  places.reserve(workspace.preferences.recent.size());
  for (const auto& paths : workspace.preferences.recent) places.push_back(fs::path(paths[0]).parent_path());
  if (is_for_saving(shown_)) {
    save_.emplace(workspace, shown_, places);
  } else if (shown_ >= Dialog::open && shown_ <= Dialog::add_layer) {
    const auto opens = [](const fs::path& file) { return has_cloud_ending(file) || names_json(file); };
    browser_.emplace(workspace.has_files() ? fs::path(workspace.current().files[0]).parent_path() : ".", opens, places,
                     true);
  }
}

void Dialogs::open_dialog(Workspace& workspace, float list_height) {
  const bool adds = shown_ != Dialog::open;
  const auto [title, verb] = words_of(shown_);
  bold_text(title, 19);
  const FileBrowser::Event event = browser_->draw(list_height);
  if (event != FileBrowser::Event::none) problem_.clear();
  std::vector<std::string> paths = browser_->selection();
  std::error_code absent;
  const bool takes_folder = paths.empty() || (paths.size() == 1 && fs::is_directory(paths[0], absent));
  if (paths.empty()) paths = {browser_->folder()};

  const std::string label = fmt::format("{} {}", verb,
                                        takes_folder       ? "folder"
                                        : paths.size() > 1 ? fmt::format("{} files", paths.size())
                                                           : "file");
  const bool offers_layer = !adds && workspace.has_files();
  if (dialog_footer(problem_, "Ctrl or Shift picks several, and a folder opens whole.", colours::quiet,
                    dp(130) + (offers_layer ? dp(120) + ImGui::GetStyle().ItemSpacing.x : 0)))
    workspace.prompt.dialog = Dialog::none;
  const bool as_layer = offers_layer && button("As a new layer", "Beside what is open, with its own steps", dp(120));
  if (offers_layer) ImGui::SameLine();
  const bool entered = !takes_folder && !ImGui::GetIO().WantTextInput && Interface::was_pressed(GLFW_KEY_ENTER);
  if (!main_button(label, dp(130)) && event != FileBrowser::Event::chosen && !entered && !as_layer) return;
  try {
    if (shown_ == Dialog::reference) return take_as_reference(workspace, paths);
    if (as_layer || shown_ == Dialog::add_layer) return workspace.add_layer(paths);
    adds ? workspace.add_paths(paths) : workspace.open_paths(paths);
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
}

void Dialogs::draw(Workspace& workspace) {
  if (workspace.prompt.dialog != shown_) {
    shown_ = workspace.prompt.dialog;
    if (!workspace.notice.attempt([&] { start(workspace); })) shown_ = workspace.prompt.dialog = Dialog::none;
    if (shown_ != Dialog::none) ImGui::OpenPopup("dialog");
  }
  workspace.prompt.awaits_preview = false;
  if (shown_ == Dialog::none) workspace.prompt.once_saved = nullptr;
  if (!ImGui::IsPopupOpen("dialog")) return;

  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const float width = std::min(dp(shown_ == Dialog::unsaved                                      ? 520
                                  : shown_ == Dialog::shortcuts || shown_ == Dialog::save_raster ? 860
                                  : shown_ == Dialog::columns                                    ? 980
                                                                                                 : 760),
                               window.x - dp(16));
  ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, window.y - dp(16)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(20), dp(18)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, dp(10));
  const bool is_open = ImGui::BeginPopupModal(
      "dialog", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar(2);
  if (!is_open) return;
  const float list_height = std::clamp(window.y - dp(330), dp(70), dp(340));
  if (save_) save_->draw(workspace, list_height);
  if (browser_) open_dialog(workspace, list_height);
  if (shown_ == Dialog::columns) draw_columns_dialog(workspace.prompt, workspace.notice);
  if (shown_ == Dialog::unsaved) unsaved_dialog(workspace);
  if (shown_ == Dialog::shortcuts) shortcuts_dialog(workspace);
  if (Interface::was_pressed(GLFW_KEY_ESCAPE) && !workspace.prompt.is_saving) workspace.prompt.dialog = Dialog::none;
  if (workspace.prompt.dialog == Dialog::none) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace cloudsieve
