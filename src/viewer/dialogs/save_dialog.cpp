#include "viewer/dialogs/save_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/text.hpp"
#include "document/session_file.hpp"
#include "formats/format.hpp"
#include "formats/output_file.hpp"
#include "render/picture.hpp"
#include "steps/recipe.hpp"
#include "viewer/dialogs/volume_files.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

bool is_of_cells(Dialog kind) { return kind >= Dialog::save_raster && kind <= Dialog::save_volumes; }

std::vector<std::string> endings_for(Dialog kind) {
  if (kind == Dialog::save_volumes) return {".csv"};
  if (is_of_cells(kind)) return {".tif", ".tiff"};
  if (kind == Dialog::save_points) return formats::written_endings();
  return {kind == Dialog::save_picture ? ".png" : ".json"};
}

/// The place of the file's ending among those of its kind, or their number.
std::size_t ending_of(const fs::path& file, Dialog kind) {
  const std::vector<std::string> endings = endings_for(kind);
  return std::ranges::find(endings, lower_case(file.extension().native())) - endings.begin();
}

std::string title_for(const Workspace& workspace, Dialog kind) {
  Pipeline& pipeline = *workspace.current().pipeline;
  const std::string whose = workspace.document.layers.size() > 1 ? " of " + workspace.current().name() : "";
  switch (kind) {
    case Dialog::save_recipe: return "Save the recipe" + whose;
    case Dialog::save_session: return "Save the session";
    case Dialog::save_raster: return "Save a raster" + whose;
    case Dialog::save_difference: return "Save the height above the base";
    case Dialog::save_volumes: return "Save the volumes" + whose;
    case Dialog::save_picture: return "Save a picture";
    default:
      if (pipeline.stack().progress() || subset_of(pipeline.cloud().header()) != nullptr)
        return "Save the points" + whose;
      return fmt::format("Save {} points{}", with_commas(pipeline.numbers().kept), whose);
  }
}

/// Whether what is to be saved depends on a step that is still at work.
bool must_wait(const Workspace& workspace, Dialog kind) {
  const auto is_searching = [](const LayerPtr& layer) { return layer->visible && layer->pipeline->stack().progress(); };
  if (kind == Dialog::save_picture) return std::ranges::any_of(workspace.document.layers, is_searching);
  if (kind == Dialog::save_difference || kind == Dialog::save_volumes) return workspace.volumes.is_working();
  return (kind == Dialog::save_points || kind == Dialog::save_raster) &&
         workspace.current().pipeline->stack().progress();
}

}  // namespace

fs::path suggested_path(const Layer& layer, Dialog kind) {
  fs::path input = layer.files.empty() ? "cloud.ply" : layer.files[layer.frame.value_or(0)];
  input = names_sample(input) ? "sample.laz" : formats::unpacked_name(input);
  // A folder of frames must not gain one.
  const fs::path folder = layer.frame ? fs::absolute(input).parent_path().parent_path() : input.parent_path();
  const std::string stem = folder / input.stem();
  if (kind == Dialog::save_recipe) return stem + "-recipe.json";
  if (kind == Dialog::save_session) return stem + "-session.json";
  if (kind == Dialog::save_raster) return stem + ".tif";
  if (kind == Dialog::save_difference) return stem + "-difference.tif";
  if (kind == Dialog::save_volumes) return stem + "-volumes.csv";
  if (kind == Dialog::save_picture) return stem + ".png";
  const std::size_t ending = ending_of(input, kind);
  if (ending < endings_for(kind).size()) return stem + "-sieved" + endings_for(kind)[ending];
  return stem + (layer.frame ? "-sieved.pcd" : "-sieved.ply");
}

SaveDialog::SaveDialog(const Workspace& workspace, Dialog kind, const std::vector<fs::path>& places)
    : kind_(kind),
      browser_(
          suggested_path(workspace.current(), kind).parent_path(),
          [kind](const fs::path& file) { return ending_of(file, kind) < endings_for(kind).size(); }, places, false),
      name_(suggested_path(workspace.current(), kind).filename()),
      fields_(*workspace.current().pipeline),
      picture_size_{2.0 * workspace.rig.viewport.size.width, 2.0 * workspace.rig.viewport.size.height} {}

fs::path SaveDialog::path() const {
  fs::path file = typed_path(browser_.folder(), name_);
  return file.has_extension() || !file.has_filename() ? file : file += endings_for(kind_)[0];
}

bool SaveDialog::stores_floats() const {
  if (ending_of(path(), kind_) == endings_for(kind_).size()) return false;
  const formats::Format& format = formats::output_format(path());
  return !format.untyped && !format.quantised;
}

/// The name follows the kind of raster until the user gives another.
void SaveDialog::draw_raster(Workspace& workspace, float height) {
  const std::string stem = suggested_path(workspace.current(), kind_).stem();
  const auto suggestion = [&] { return fmt::format("{}{}.tif", stem, raster_->suffix()); };
  const bool is_suggested = !raster_ || name_ == suggestion();
  if (!raster_) raster_.emplace(workspace.current());
  raster_->draw(workspace.editor(), path(), height);
  if (is_suggested) name_ = suggestion();
  workspace.prompt.awaits_preview = raster_->is_working();
}

SaveJob SaveDialog::prepare_cells(const Workspace& workspace, bool replaces) const {
  if (raster_)
    return raster_->prepare(workspace.current(), {path(), replaces}, shown_only_ ? Saved::shown : Saved::all);
  if (kind_ == Dialog::save_difference) return prepare_difference(workspace, path(), replaces);
  if (ending_of(path(), kind_) != 0) throw Error("the name must end in .csv");
  return prepare_volume_table(workspace, path(), replaces);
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
    switch_row("picture legend", "With the legend", "", workspace.document.look.legend);
  }
  if (kind_ != Dialog::save_points) return;
  row_label("Format", 64);
  if (const auto ending = segments("format ", endings_for(kind_), ending_of(path(), kind_))) {
    name_ = fs::path(name_).replace_extension(endings_for(kind_)[*ending]);
    problem_.clear();
  }
  row_label("Fields", 64);
  ImGui::BeginChild("fields", {std::min(dp(400), room() - dp(180)), ImGui::GetFrameHeight()});
  fields_.draw();
  ImGui::EndChild();
  if (stores_floats()) {
    align_right(dp(170));
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + dp(2));
    switch_row("float32", "Positions as float32", "PCL and Open3D need them. They hold about seven digits",
               as_float32_);
  }
}

void SaveDialog::draw_subset_switch(const Layer& layer) {
  if (subset_of(layer.pipeline->cloud().header()) == nullptr) return;
  if (switch_row("shown only", "Only the subset that is shown",
                 "Otherwise every point of the files goes through the steps", shown_only_))
    problem_.clear();
}

bool SaveDialog::draw_buttons(Workspace& workspace, bool exists) {
  const bool is_waiting = must_wait(workspace, kind_);
  const char* hint = is_waiting ? "A step is still at work." : exists ? "This file exists." : "";
  ImGui::Dummy({0, dp(2)});
  if (dialog_footer(problem_, hint, colours::accent, dp(110))) workspace.prompt.dialog = Dialog::none;
  return main_button(exists ? "Replace" : "Save file", dp(110), !is_waiting && !name_.empty());
}

void SaveDialog::draw(Workspace& workspace, float list_height) {
  ImGui::PushFont(bold_font(), 19);
  text(fitted(title_for(workspace, kind_), room()));
  ImGui::PopFont();
  try {
    if (job_) return watch(workspace);
    if (kind_ == Dialog::save_raster) {
      const float spare = ImGui::GetIO().DisplaySize.y - dp(270);
      list_height = std::clamp(0.22F * spare, dp(44), dp(130));
      draw_raster(workspace, std::clamp(spare - list_height, dp(120), dp(440)));
    }
    if (browser_.draw(list_height) != FileBrowser::Event::none && !browser_.selection().empty())
      name_ = fs::path(browser_.selection()[0]).filename();
    const bool entered = draw_name();
    draw_options(workspace);
    if (kind_ == Dialog::save_points || raster_) draw_subset_switch(workspace.current());
    std::error_code unreachable;
    const bool exists = fs::exists(path(), unreachable);
    // Enter alone never replaces a file.
    if (draw_buttons(workspace, exists) || (entered && !exists && !must_wait(workspace, kind_)))
      write(workspace, exists);
  } catch (const Cancelled&) {
    workspace.prompt.dialog = Dialog::none;
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
}

void SaveDialog::write(Workspace& workspace, bool replaces) {
  const Document& document = workspace.document;
  const Layer& layer = workspace.current();
  if (kind_ == Dialog::save_points) {
    const Output output{path(),
                        {.force = replaces, .fields = fields_.names(), .float32 = as_float32_ && stores_floats()}};
    SaveJob save;
    layer.with_matrix_as_step(
        [&](Pipeline& pipeline) { save = prepare_save(pipeline, output, shown_only_ ? Saved::shown : Saved::all); });
    job_.emplace(std::move(save));
    workspace.prompt.is_saving = true;
    return;
  }
  if (is_of_cells(kind_)) {
    job_.emplace(prepare_cells(workspace, replaces));
    workspace.prompt.is_saving = true;
    return;
  }
  if (ending_of(path(), kind_) != 0) throw Error("the name must end in {}", endings_for(kind_)[0]);
  if (kind_ == Dialog::save_recipe) {
    OutputFile file(path(), replaces);
    file.write(recipe_text(layer.all_steps()));
    file.commit();
  } else if (kind_ == Dialog::save_session) {
    write_session(document.session(), path(), replaces);
    workspace.preferences.remember({path()});
  } else {
    const auto [least, most] = std::ranges::minmax(picture_size_);
    if (least < 1 || most > max_image_side) throw Error("a picture's sides are from 1 to {} pixels", max_image_side);
    check_writable(path(), replaces);
    const Size size{static_cast<int>(picture_size_[0]), static_cast<int>(picture_size_[1])};
    Sketch sketch;
    workspace.sketch_volumes(sketch);
    Image image = take_picture(document.layers, document.camera, document.look, size, document.measurements, &sketch);
    job_.emplace([image = std::move(image), file = path()](const Progress& progress) {
      write_png(image, file, progress);
      return SaveResult{};
    });
    workspace.prompt.is_saving = true;
    return;
  }
  finish(workspace, "", kind_ == Dialog::save_session ? document.session_warnings() : std::vector<std::string>{});
}

void SaveDialog::watch(Workspace& workspace) {
  text(fitted(path().string(), room()), colours::quiet);
  progress_bar(job_->progress());
  ImGui::NewLine();
  align_right(dp(90));
  if (button("Cancel", "", dp(90))) job_->cancel();
  if (!job_->is_done()) return;
  workspace.prompt.is_saving = false;
  const SaveResult result = std::exchange(job_, std::nullopt)->take();
  finish(workspace, kind_ == Dialog::save_points ? fmt::format("{} points to ", with_commas(result.kept)) : "",
         result.warnings);
}

void SaveDialog::finish(Workspace& workspace, const std::string& what, const std::vector<std::string>& warnings) {
  if (kind_ == Dialog::save_session) workspace.document.mark_saved();
  if (kind_ == Dialog::save_points || kind_ == Dialog::save_recipe) workspace.current().mark_saved();
  workspace.notice = {"Saved " + what + path().string(), warnings.empty() ? Notice::Kind::news : Notice::Kind::warning};
  for (const std::string& warning : warnings) workspace.notice.text += "\n" + warning;
  workspace.prompt.dialog = Dialog::none;
  // Other work may still be unsaved, and a session's warnings must be read first.
  const auto waiting = std::exchange(workspace.prompt.once_saved, nullptr);
  if (waiting && (kind_ != Dialog::save_session || warnings.empty()))
    workspace.notice.attempt([&] { workspace.guard(waiting); });
}

}  // namespace cloudsieve
