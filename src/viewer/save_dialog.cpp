#include "viewer/save_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "io/output_file.hpp"
#include "recipe/recipe.hpp"
#include "viewer/ui_report.hpp"
#include "viewer/widgets.hpp"

namespace cloudsieve {

void SaveDialog::draw(Workspace& workspace) {
  if (const auto wanted = std::exchange(workspace.wants_to_save, std::nullopt)) {
    saved_ = *wanted;
    problem_.clear();
    ImGui::OpenPopup("save");
  }
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({dp(520), 0});
  if (!ImGui::BeginPopupModal("save", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return;
  bold_text(saved_ == Saved::recipe ? "Save the recipe"
                                    : fmt::format("Save {} points", with_commas(workspace.scene.numbers().kept)),
            17);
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
      ImGui::InputText("##path", &path(), ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemEdited()) problem_.clear();
  ui_report::note("save path", path());
  std::error_code unreachable;
  const bool exists = std::filesystem::exists(path(), unreachable);
  if (!problem_.empty()) {
    wrapped_text(problem_, colours::problem);
    ui_report::note("save problem", problem_);
  } else if (exists) {
    text("This file exists.", colours::accent);
  } else if (saved_ == Saved::points) {
    text("The ending sets the format: .las, .laz, .ply, .pcd, .csv or .npy", colours::quiet);
  }
  const auto& columns = workspace.scene.stack().schema().columns;
  if (saved_ == Saved::points && std::ranges::any_of(columns, &ResidentColumn::is_score)) {
    ImGui::Checkbox("Include the outlier scores as fields", &snapshot_.scores);
  }
  // Enter alone never replaces a file.
  const bool confirmed = button(exists ? "Replace" : "Save", "", dp(100)) || (entered && !exists);
  ImGui::SameLine();
  if (button("Cancel", "", dp(100)) || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  if (!confirmed) return;
  if (saved_ == Saved::recipe) {
    if (!lower_case(path()).ends_with(".json")) throw Error("a recipe's name ends in .json");
    OutputFile file(path(), exists);
    file.write(recipe_text(workspace.scene.all_steps()));
    file.commit();
    workspace.notice = {"Saved " + path()};
    ImGui::CloseCurrentPopup();
    return;
  }

  const WriteOptions options{.force = exists, .progress = [this](double fraction) {
                               progress_ = fraction;
                               if (cancelled_) throw Cancelled();
                             }};
  check_output(path(), options);
  progress_ = 0;
  cancelled_ = false;
  job_ = std::async(std::launch::async, [snapshot = take_snapshot(workspace.scene, snapshot_), file = path(), options] {
    return write_cloud(snapshot.table, snapshot.kept, file, options);
  });
}

void SaveDialog::watch(Workspace& workspace) {
  ImGui::ProgressBar(static_cast<float>(progress_), {-1, dp(6)}, "");
  if (button("Cancel", "", dp(100))) cancelled_ = true;
  if (job_.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) return;
  const std::vector<std::string> warnings = job_.get();
  workspace.notice = {"Saved " + path(), !warnings.empty()};
  for (const std::string& warning : warnings) workspace.notice.text += "\n" + warning;
  ImGui::CloseCurrentPopup();
}

}  // namespace cloudsieve
