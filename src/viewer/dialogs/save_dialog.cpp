#include "viewer/dialogs/save_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/text.hpp"
#include "formats/format.hpp"
#include "formats/output_file.hpp"
#include "render/picture.hpp"
#include "render/session_file.hpp"
#include "steps/recipe.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> endings_for(Dialog kind) {
  if (kind == Dialog::save_points) return formats::written_endings();
  return {kind == Dialog::save_picture ? ".png" : ".json"};
}

/// The place of the file's ending among those of its kind, or their number.
std::size_t ending_of(const fs::path& file, Dialog kind) {
  const std::vector<std::string> endings = endings_for(kind);
  return std::ranges::find(endings, lower_case(file.extension().native())) - endings.begin();
}

std::string title_for(Workspace& workspace, Dialog kind) {
  switch (kind) {
    case Dialog::save_recipe: return "Save the recipe";
    case Dialog::save_session: return "Save the session";
    case Dialog::save_picture: return "Save a picture";
    default:
      if (workspace.pipeline().stack().progress() || subset_of(workspace.pipeline().cloud().header()) != nullptr)
        return "Save the points";
      return fmt::format("Save {} points", with_commas(workspace.pipeline().numbers().kept));
  }
}

}  // namespace

fs::path suggested_path(const Workspace& workspace, Dialog kind) {
  fs::path input = workspace.files.empty() ? "cloud.ply" : workspace.session().files_to_read()[0];
  if (names_sample(input)) input = "sample.laz";
  // A folder of frames must not gain one.
  const fs::path folder = workspace.playback ? fs::absolute(input).parent_path().parent_path() : input.parent_path();
  const std::string stem = folder / input.stem();
  if (kind == Dialog::save_recipe) return stem + "-recipe.json";
  if (kind == Dialog::save_session) return stem + "-session.json";
  if (kind == Dialog::save_picture) return stem + ".png";
  const std::size_t ending = ending_of(input, kind);
  const bool is_scan = lower_case(input.extension().native()) == ".e57";
  return stem + "-sieved" +
         (ending < endings_for(kind).size() ? endings_for(kind)[ending]
          : is_scan || !workspace.playback  ? ".ply"
                                            : ".pcd");
}

SaveDialog::SaveDialog(const Workspace& workspace, Dialog kind, const std::vector<fs::path>& places)
    : kind_(kind),
      browser_(
          suggested_path(workspace, kind).parent_path(),
          [kind](const fs::path& file) { return ending_of(file, kind) < endings_for(kind).size(); }, places, false),
      name_(suggested_path(workspace, kind).filename()),
      picture_size_{2.0 * workspace.viewport.size.width, 2.0 * workspace.viewport.size.height} {}

fs::path SaveDialog::path() const {
  fs::path file = typed_path(browser_.folder(), name_);
  return file.has_extension() || !file.has_filename() ? file : file += endings_for(kind_)[0];
}

bool SaveDialog::draw_name() {
  row_label("Name", 64);
  if (std::exchange(is_new_, false)) ImGui::SetKeyboardFocusHere();
  const bool entered =
      ImGui::InputText("##name", &name_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemEdited()) problem_.clear();
  ui_report::note("save name", name_);
  return entered;
}

void SaveDialog::draw_options(Workspace& workspace) {
  if (kind_ == Dialog::save_picture) {
    row_label("Pixels", 64);
    number_box("picture width", picture_size_[0], dp(70));
    ImGui::SameLine();
    text("×", colours::quiet);
    ImGui::SameLine();
    number_box("picture height", picture_size_[1], dp(70));
    align_right(dp(150));
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + dp(2));
    switch_row("picture legend", "With the legend", "", workspace.look.legend);
  }
  if (kind_ != Dialog::save_points) return;
  row_label("Format", 64);
  if (const auto ending = segments("format ", endings_for(kind_), ending_of(path(), kind_))) {
    name_ = fs::path(name_).replace_extension(endings_for(kind_)[*ending]);
    problem_.clear();
  }
  if (std::ranges::any_of(workspace.pipeline().stack().schema().columns, &ResidentColumn::is_score))
    switch_row("with scores", "Include the outlier scores as fields", "", with_scores_);
  if (subset_of(workspace.pipeline().cloud().header()) == nullptr) return;
  if (switch_row("shown only", "Only the subset that is shown",
                 "Otherwise every point of the files goes through the steps", shown_only_))
    problem_.clear();
}

bool SaveDialog::draw_buttons(Workspace& workspace, bool exists) {
  const bool is_waiting =
      workspace.pipeline().stack().progress() && (kind_ == Dialog::save_points || kind_ == Dialog::save_picture);
  const char* hint = is_waiting ? "A step is still at work." : exists ? "This file exists." : "";
  ImGui::Dummy({0, dp(2)});
  if (dialog_footer(problem_, hint, colours::accent, dp(110))) workspace.dialog = Dialog::none;
  return main_button(exists ? "Replace" : "Save file", dp(110), !is_waiting && !name_.empty());
}

void SaveDialog::draw(Workspace& workspace, float list_height) {
  bold_text(title_for(workspace, kind_), 19);
  try {
    if (job_.valid()) return watch(workspace);
    if (browser_.draw(list_height) != FileBrowser::Event::none && !browser_.selection().empty())
      name_ = fs::path(browser_.selection()[0]).filename();
    const bool entered = draw_name();
    draw_options(workspace);
    std::error_code unreachable;
    const bool exists = fs::exists(path(), unreachable);
    // Enter alone never replaces a file.
    if (draw_buttons(workspace, exists) || (entered && !exists && !workspace.pipeline().stack().progress()))
      write(workspace, exists);
  } catch (const Cancelled&) {
    workspace.dialog = Dialog::none;
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
}

void SaveDialog::write(Workspace& workspace, bool replaces) {
  Pipeline& pipeline = workspace.pipeline();
  if (kind_ == Dialog::save_points) {
    progress_ = 0;
    const Output output{path(), {.force = replaces}, {.scores = with_scores_}};
    job_ = std::async(std::launch::async, prepare_save(pipeline, output, shown_only_ ? Saved::shown : Saved::all),
                      [this](double fraction) {
                        progress_ = fraction;
                        if (cancelled_) throw Cancelled();
                      });
    workspace.is_saving = true;
    return;
  }
  if (ending_of(path(), kind_) != 0) throw Error("the name must end in {}", endings_for(kind_)[0]);
  if (kind_ == Dialog::save_recipe) {
    OutputFile file(path(), replaces);
    file.write(recipe_text(pipeline.all_steps()));
    file.commit();
  } else if (kind_ == Dialog::save_session) {
    write_session(workspace.session(), path(), replaces);
    workspace.preferences.remember({path()});
  } else {
    const auto [least, most] = std::ranges::minmax(picture_size_);
    if (least < 1 || most > max_image_side) throw Error("a picture's sides are from 1 to {} pixels", max_image_side);
    check_writable(path(), replaces);
    const Size size{static_cast<int>(picture_size_[0]), static_cast<int>(picture_size_[1])};
    write_png(take_picture(pipeline, workspace.camera, workspace.look, size, workspace.measurements), path());
  }
  finish(workspace, "", {});
}

void SaveDialog::watch(Workspace& workspace) {
  text(fitted(path().string(), room()), colours::quiet);
  progress_bar(progress_);
  ImGui::NewLine();
  align_right(dp(90));
  if (button("Cancel", "", dp(90))) cancelled_ = true;
  if (job_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  workspace.is_saving = false;
  const SaveResult result = job_.get();
  finish(workspace, fmt::format("{} points to ", with_commas(result.kept)), result.warnings);
}

void SaveDialog::finish(Workspace& workspace, const std::string& what, const std::vector<std::string>& warnings) {
  if (kind_ != Dialog::save_picture) workspace.mark_saved(kind_ == Dialog::save_session);
  workspace.notice = {"Saved " + what + path().string(), warnings.empty() ? Notice::Kind::news : Notice::Kind::warning};
  for (const std::string& warning : warnings) workspace.notice.text += "\n" + warning;
  workspace.dialog = Dialog::none;
  if (workspace.once_saved) workspace.attempt(std::exchange(workspace.once_saved, nullptr));
}

}  // namespace cloudsieve
