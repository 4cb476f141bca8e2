// The part of Workspace that puts one pipeline in another's place.

#include <fmt/ranges.h>

#include <filesystem>

#include "render/session_file.hpp"
#include "steps/recipe.hpp"
#include "viewer/app/workspace.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t max_warnings_shown = 3;

void prepare_for_window(Pipeline& pipeline) {
  pipeline.stack().work_in_background();
  pipeline.enable_histograms();
}

}  // namespace

void Workspace::open_paths(const std::vector<std::string>& paths) {
  if (is_borrowed_ && !(paths.size() == 1 && names_json(paths[0]) && is_recipe(paths[0])))
    throw Error("this window shows its program's cloud, and opens only recipes");
  Session wanted{.files = paths, .look = look, .up = camera.up_axis};
  if (std::ranges::none_of(paths, names_json)) {
    expand_folders(wanted);
  } else if (paths.size() > 1) {
    throw Error("a session or a recipe opens alone");
  } else if (!is_recipe(paths[0])) {
    wanted = read_session(paths[0]);
  } else {
    if (!is_ready()) throw Error("{} is a recipe; open a point cloud first", paths[0]);
    pipeline().set_steps(read_recipe(paths[0]));
    notice = {fmt::format("The steps are now those of {}", std::filesystem::path(paths[0]).filename().string())};
    if (!is_saving) dialog = Dialog::none;
    return;
  }
  guard([this, paths, wanted] {
    open(wanted);
    opening->paths = paths;
  });
}

void Workspace::add_paths(const std::vector<std::string>& paths) {
  if (files.empty() || names_sample(files[0]) || std::ranges::any_of(paths, names_json)) return open_paths(paths);
  Session added{.files = paths};
  expand_folders(added);
  Session wanted = session();
  for (const std::string& file : added.files) {
    const auto is_it = [&](const std::string& other) {
      std::error_code absent;
      return std::filesystem::equivalent(file, other, absent);
    };
    if (std::ranges::none_of(wanted.files, is_it)) wanted.files.push_back(file);
  }
  if (!playback) wanted.camera.reset();
  dialog = Dialog::none;
  open(std::move(wanted), true);
}

void Workspace::open(Session wanted, bool keeps_work) {
  cancel_opening();
  if (wanted.steps.empty() && !keeps_work && !wanted.camera) wanted.steps = {range_step({"z"})};
  if (playback) playback->play(false);
  notice = {};
  opening.emplace(engine, std::move(wanted), keeps_work);
}

void Workspace::cancel_opening() {
  if (opening && opening->preview) camera = opening->camera_before;
  opening.reset();
}

void Workspace::continue_opening() {
  if (!opening) return;
  try {
    if (const auto next = opening->job.take()) return finish_opening(next);
    if (auto preview = opening->job.take_preview()) {
      opening->camera_before = camera;
      preview->set_colouring("");
      camera = opening->first_camera = camera_for(*preview, opening->session, viewport.size);
      opening->preview = std::move(preview);
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "cloudsieve: {}\n", error.what());
    cancel_opening();
    throw;
  }
}

void Workspace::finish_opening(const std::shared_ptr<Pipeline>& next) {
  const Session& wanted = opening->session;
  prepare_for_window(*next);
  apply_session(*next, wanted);
  next->wait_for_numbers();
  const bool was_moved = opening->preview && camera != opening->first_camera;
  if (!was_moved) camera = camera_for(*next, wanted, viewport.size);

  adopt(next);
  files = wanted.files;
  columns = wanted.columns;
  look = wanted.look;
  measurements = wanted.measurements;
  if (wanted.frame) playback.emplace(engine, wanted);
  if (!opening->keeps_work) mark_saved(true);
  preferences.remember(opening->paths);
  opening.reset();

  const std::span warnings(next->cloud().header().warnings);
  for (const std::string& warning : warnings) fmt::print(stderr, "cloudsieve: warning: {}\n", warning);
  if (warnings.empty()) return;
  notice = {fmt::to_string(fmt::join(warnings.first(std::min(warnings.size(), max_warnings_shown)), "\n")),
            Notice::Kind::warning};
  if (warnings.size() > max_warnings_shown)
    notice.text += fmt::format("\nand {} more", warnings.size() - max_warnings_shown);
}

void Workspace::adopt(std::shared_ptr<Pipeline> next) {
  pipeline_ = std::move(next);
  history = History(*pipeline_);
  playback.reset();
  destination.reset();
  selected.reset();
  inspected.reset();
}

void Workspace::borrow(std::shared_ptr<Pipeline> lent, const Session& view) {
  cancel_opening();
  lent->enable_histograms();
  if (!lent->has_colouring()) lent->set_colouring("");
  camera = camera_for(*lent, view, viewport.size);
  adopt(std::move(lent));
  is_borrowed_ = true;
  files.clear();
}

void Workspace::continue_playback() {
  if (!playback || opening) return;
  // What a dialog is about must hold still.
  if (dialog != Dialog::none) playback->play(false);
  if (auto next = playback->advance(pipeline())) {
    pipeline_ = std::move(next);
    history.follow(*pipeline_);
    inspected.reset();
  }
}

}  // namespace cloudsieve
