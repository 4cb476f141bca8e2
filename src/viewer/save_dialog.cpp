#include "viewer/save_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "scene/export.hpp"
#include "viewer/ui_report.hpp"
#include "viewer/widgets.hpp"

namespace cloudsieve {

void SaveDialog::draw(Workspace& workspace) {
  if (std::exchange(workspace.wants_save, false)) {
    problem_.clear();
    ImGui::OpenPopup("save");
  }
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({dp(520), 0});
  if (!ImGui::BeginPopupModal("save", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return;
  bold_text(fmt::format("Save {} points", with_commas(workspace.scene.numbers().kept)), 17);
  try {
    is_writing() ? watch(workspace) : ask(workspace);
  } catch (const Cancelled&) {
    ImGui::CloseCurrentPopup();
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
  ImGui::EndPopup();
}

void SaveDialog::ask(Workspace& workspace) {
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  const bool entered =
      ImGui::InputText("##path", &path_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemEdited()) problem_.clear();
  ui_report::note("save path", path_);
  std::error_code unreachable;
  const bool exists = std::filesystem::exists(path_, unreachable);
  if (!problem_.empty()) {
    wrapped_text(problem_, colours::problem);
    ui_report::note("save problem", problem_);
  } else if (exists) {
    text("This file exists.", colours::accent);
  } else {
    text("The ending sets the format: .las, .laz, .ply, .pcd, .csv or .npy", colours::quiet);
  }
  // Enter alone never replaces a file.
  const bool confirmed = button(exists ? "Replace" : "Save", "", dp(100)) || (entered && !exists);
  ImGui::SameLine();
  if (button("Cancel", "", dp(100)) || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  if (!confirmed) return;

  const WriteOptions options{.force = exists, .progress = [this](double fraction) {
                               progress_ = fraction;
                               if (cancelled_) throw Cancelled();
                             }};
  check_output(path_, options);
  progress_ = 0;
  cancelled_ = false;
  job_ = std::async(std::launch::async, [snapshot = take_snapshot(workspace.scene), path = path_, options] {
    return write_cloud(snapshot.table, snapshot.kept, path, options);
  });
}

void SaveDialog::watch(Workspace& workspace) {
  ImGui::ProgressBar(static_cast<float>(progress_), {-1, dp(6)}, "");
  if (button("Cancel", "", dp(100))) cancelled_ = true;
  if (job_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) return;
  const std::vector<std::string> warnings = job_.get();
  workspace.notice = {"Saved " + path_, !warnings.empty()};
  for (const std::string& warning : warnings) workspace.notice.text += "\n" + warning;
  ImGui::CloseCurrentPopup();
}

}  // namespace cloudsieve
