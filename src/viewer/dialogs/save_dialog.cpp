#include "viewer/dialogs/save_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/rigid.hpp"
#include "core/text.hpp"
#include "document/frames.hpp"
#include "document/placing.hpp"
#include "document/references.hpp"
#include "document/session_file.hpp"
#include "formats/format.hpp"
#include "formats/output_file.hpp"
#include "pipeline/box_file.hpp"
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
  if (kind == Dialog::save_matrix) return {".txt"};
  if (kind == Dialog::save_boxes) return {BoxFile::endings.begin(), BoxFile::endings.end()};
  if (is_of_cells(kind)) return {".tif", ".tiff"};
  if (kind == Dialog::save_points) return formats::written_endings();
  return {kind == Dialog::save_picture ? ".png" : ".json"};
}

/// The place of the file's ending among those of its kind, or their number.
std::size_t ending_of(const fs::path& file, Dialog kind) {
  const std::vector<std::string> endings = endings_for(kind);
  return std::ranges::find(endings, formats::whole_ending(file)) - endings.begin();
}

std::string title_for(const Workspace& workspace, Dialog kind, bool all_frames) {
  Pipeline& pipeline = *workspace.current().pipeline;
  const std::string whose = workspace.document.layers.size() > 1 ? " of " + workspace.current().name() : "";
  switch (kind) {
    case Dialog::save_recipe: return "Save the recipe" + whose;
    case Dialog::save_matrix: return "Save the matrix" + whose;
    case Dialog::save_boxes: return "Save the boxes" + whose;
    case Dialog::save_session: return "Save the session";
    case Dialog::save_raster: return "Save a raster" + whose;
    case Dialog::save_difference: return "Save the height above the base";
    case Dialog::save_volumes: return "Save the volumes" + whose;
    case Dialog::save_picture: return all_frames ? "Save a picture of each frame" : "Save a picture";
    default:
      if (all_frames || pipeline.stack().progress() || subset_of(pipeline.cloud().header()) != nullptr)
        return "Save the points" + whose;
      return fmt::format("Save {} points{}", with_commas(pipeline.numbers().kept), whose);
  }
}

/// Whether what is to be saved depends on a step that is still at work.
bool must_wait(const Workspace& workspace, Dialog kind) {
  const auto is_searching = [](const LayerPtr& layer) { return layer->visible && layer->pipeline->stack().progress(); };
  if (kind == Dialog::save_picture) return std::ranges::any_of(workspace.document.layers, is_searching);
  if (kind == Dialog::save_difference || kind == Dialog::save_volumes) return workspace.volumes.is_working();
  return (kind == Dialog::save_points || kind == Dialog::save_boxes || kind == Dialog::save_raster ||
          kind == Dialog::save_matrix) &&
         workspace.current().pipeline->stack().progress();
}

/// What an output is named after. It is outside a folder of frames, which must not gain one.
fs::path model_for(const Layer& layer, bool all_frames) {
  if (layer.files.empty()) return "cloud.ply";
  if (names_sample(layer.files[0])) return "sample.laz";
  if (is_address(layer.files[0])) return fs::path(layer.files[0].substr(0, layer.files[0].find('?'))).filename();
  const bool is_recorded = frame_info_of(layer.pipeline->cloud().header()) != nullptr;
  if (!is_recorded && !layer.frame) return formats::unpacked_name(layer.files[0]);
  const fs::path first = (fs::absolute(layer.files[0]).lexically_normal() / "").parent_path();
  const fs::path whole = is_recorded ? first : first.parent_path();
  const fs::path name = sequence_of(layer).name_of(layer.frame.value_or(0));
  if (layer.frame && !all_frames) return whole.parent_path() / name;
  return whole.parent_path() / (stem_of_recording(whole) + name.extension().native());
}

}  // namespace

fs::path suggested_path(const Layer& layer, Dialog kind, bool all_frames) {
  const fs::path input = model_for(layer, all_frames || kind == Dialog::save_recipe || kind == Dialog::save_session);
  const std::string stem = formats::with_ending(input, "");
  if (kind == Dialog::save_boxes) return stem + "-boxes.csv";
  if (kind == Dialog::save_recipe) return stem + "-recipe.json";
  if (kind == Dialog::save_matrix) return stem + "-matrix.txt";
  if (kind == Dialog::save_session) return stem + "-session.json";
  if (kind == Dialog::save_raster) return stem + ".tif";
  if (kind == Dialog::save_difference) return stem + "-difference.tif";
  if (kind == Dialog::save_volumes) return stem + "-volumes.csv";
  if (kind == Dialog::save_picture) return stem + (all_frames ? "-pictures.png" : ".png");
  const std::size_t ending = ending_of(input, kind);
  if (ending < endings_for(kind).size()) return stem + "-sieved" + endings_for(kind)[ending];
  return stem + (layer.frame ? "-sieved.pcd" : "-sieved.ply");
}

SaveDialog::SaveDialog(const Workspace& workspace, Dialog kind, const std::vector<fs::path>& places)
    : kind_(kind),
      browser_(
          suggested_path(workspace.current(), kind).parent_path(),
          [kind](const fs::path& file) { return ending_of(file, kind) < endings_for(kind).size(); }, places, false),
      frames_(workspace.current(), kind),
      name_(suggested_path(workspace.current(), kind, frames_.is_all()).filename()),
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

StepsForAll SaveDialog::steps_for_all(const Layer& layer) const {
  if (shown_only_ || subset_of(layer.pipeline->cloud().header()) == nullptr) return {};
  return standalone_steps(layer);
}

SaveJob SaveDialog::prepare_cells(const Workspace& workspace, bool replaces) const {
  if (raster_) return raster_->prepare(workspace.current(), {path(), replaces}, steps_for_all(workspace.current()));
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

/// The name follows the choice until the user gives another.
void SaveDialog::draw_frames(const Layer& layer) {
  const bool was_all = frames_.is_all();
  if (!frames_.draw(path())) return;
  problem_.clear();
  const fs::path name = name_;
  if (name.stem() == suggested_path(layer, kind_, was_all).stem())
    name_ = suggested_path(layer, kind_, frames_.is_all()).filename().replace_extension(name.extension());
}

void SaveDialog::draw_options(Workspace& workspace) {
  draw_frames(workspace.current());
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
  if (kind_ != Dialog::save_points && kind_ != Dialog::save_boxes) return;
  row_label("Format", 64);
  if (const auto ending = segments("format ", endings_for(kind_), ending_of(path(), kind_))) {
    name_ = formats::with_ending(name_, endings_for(kind_)[*ending]);
    problem_.clear();
  }
  if (kind_ == Dialog::save_boxes) return;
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
  if (switch_row("shown only", "Only the part that is open",
                 "Otherwise every point of the files goes through the steps", shown_only_))
    problem_.clear();
}

bool SaveDialog::draw_buttons(Workspace& workspace, bool exists) {
  const bool is_waiting = must_wait(workspace, kind_);
  const char* hint = is_waiting                         ? "A step is still at work."
                     : !exists                          ? ""
                     : frames_.target(path()) == path() ? "This file exists."
                                                        : "This folder exists.";
  ImGui::Dummy({0, dp(2)});
  if (dialog_footer(problem_, hint, colours::accent, dp(110))) workspace.prompt.dialog = Dialog::none;
  return main_button(exists ? "Replace" : "Save file", dp(110), !is_waiting && !name_.empty());
}

void SaveDialog::draw(Workspace& workspace, float list_height) {
  ImGui::PushFont(bold_font(), 19);
  text(fitted(title_for(workspace, kind_, frames_.is_all()), room()));
  ImGui::PopFont();
  try {
    if (job_) return watch(workspace);
    if (kind_ == Dialog::save_raster) {
      const float spare = ImGui::GetIO().DisplaySize.y - dp(270);
      list_height = std::clamp(0.22F * spare, dp(44), dp(130));
      draw_raster(workspace, std::clamp(spare - list_height, dp(120), dp(440)));
    }
    if (browser_.draw(frames_.room_for_list(list_height)) != FileBrowser::Event::none && !browser_.selection().empty())
      name_ = fs::path(browser_.selection()[0]).filename();
    const bool entered = draw_name();
    draw_options(workspace);
    if ((kind_ == Dialog::save_points && !frames_.is_all()) || raster_) draw_subset_switch(workspace.current());
    std::error_code unreachable;
    const bool exists = fs::exists(frames_.target(path()), unreachable);
    // Enter alone never replaces a file.
    if (draw_buttons(workspace, exists) || (entered && !exists && !must_wait(workspace, kind_)))
      write(workspace, exists);
  } catch (const Cancelled&) {
    workspace.prompt.dialog = Dialog::none;
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
}

SaveJob SaveDialog::prepare_rows(const Workspace& workspace, bool replaces) const {
  const bool is_float32 = as_float32_ && stores_floats();
  const Output output{path(), {.force = replaces, .fields = fields_.names(), .float32 = is_float32}};
  if (frames_.is_all()) return frames_.prepare(workspace, output);
  const StepsForAll for_all = steps_for_all(workspace.current());
  SaveJob save;
  workspace.current().with_matrix_as_step([&](Pipeline& pipeline) {
    save = kind_ == Dialog::save_boxes ? prepare_boxes(pipeline, path(), replaces)
                                       : prepare_save(pipeline, output, for_all);
  });
  return save;
}

void SaveDialog::write(Workspace& workspace, bool replaces) {
  const Document& document = workspace.document;
  const Layer& layer = workspace.current();
  if (kind_ == Dialog::save_points || kind_ == Dialog::save_boxes || is_of_cells(kind_)) {
    job_.emplace(is_of_cells(kind_) ? prepare_cells(workspace, replaces) : prepare_rows(workspace, replaces));
    workspace.prompt.is_saving = true;
    return;
  }
  if (ending_of(path(), kind_) != 0) throw Error("the name must end in {}", endings_for(kind_)[0]);
  if (kind_ == Dialog::save_recipe || kind_ == Dialog::save_matrix) {
    OutputFile file(path(), replaces);
    file.write(kind_ == Dialog::save_recipe ? recipe_text_for(path(), standalone_steps(layer))
                                            : matrix_file_text(whole_motion(layer)));
    file.commit();
  } else if (kind_ == Dialog::save_session) {
    write_session(document.session(), path(), replaces);
    workspace.preferences.remember({path()});
  } else {
    const auto [least, most] = std::ranges::minmax(picture_size_);
    if (least < 1 || most > max_image_side) throw Error("a picture's sides are from 1 to {} pixels", max_image_side);
    const Size size{static_cast<int>(picture_size_[0]), static_cast<int>(picture_size_[1])};
    if (frames_.is_all()) return frames_.take_pictures(workspace, path(), size);
    check_writable(path(), replaces);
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
  text(fitted(frames_.target(path()).string(), room()), colours::quiet);
  progress_bar(job_->progress());
  ImGui::NewLine();
  align_right(dp(90));
  if (button("Cancel", "", dp(90))) job_->cancel();
  if (!job_->is_done()) return;
  workspace.prompt.is_saving = false;
  const SaveResult result = std::exchange(job_, std::nullopt)->take();
  const char* rows = kind_ == Dialog::save_points ? "points" : kind_ == Dialog::save_boxes ? "boxes" : nullptr;
  finish(workspace, rows != nullptr ? fmt::format("{} {} to ", with_commas(result.kept), rows) : "", result.warnings);
}

void SaveDialog::finish(Workspace& workspace, const std::string& what, const std::vector<std::string>& warnings) {
  if (kind_ == Dialog::save_session) workspace.document.mark_saved();
  if (kind_ == Dialog::save_points || kind_ == Dialog::save_recipe) workspace.current().mark_saved();
  workspace.notice = {"Saved " + what + frames_.target(path()).string(),
                      warnings.empty() ? Notice::Kind::news : Notice::Kind::warning};
  for (const std::string& warning : warnings) workspace.notice.text += "\n" + warning;
  workspace.prompt.dialog = Dialog::none;
  // Other work may still be unsaved, and a session's warnings must be read first.
  const auto waiting = std::exchange(workspace.prompt.once_saved, nullptr);
  if (waiting && (kind_ != Dialog::save_session || warnings.empty()))
    workspace.notice.attempt([&] { workspace.guard(waiting); });
}

}  // namespace cloudsieve
