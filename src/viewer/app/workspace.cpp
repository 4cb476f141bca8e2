#include "viewer/app/workspace.hpp"

#include <filesystem>

#include "document/references.hpp"
#include "document/sensor_view.hpp"
#include "document/session_file.hpp"
#include "steps/recipe.hpp"
#include "viewer/app/remarks.hpp"

namespace cloudsieve {
namespace {

SavedLayer layer_of(const std::vector<std::string>& paths) {
  SavedLayer layer{.files = paths};
  expand_folders(layer);
  return layer;
}

}  // namespace

Layer& Workspace::current() const {
  Layer* layer = find_layer(document.layers, focus.layer);
  return layer != nullptr ? *layer : *document.layers.back();
}

void Workspace::sketch_volumes(Sketch& sketch) const {
  if (!opener.preview()) volumes.add_to(sketch, document.layers, document.look.background, focus.tool == Tool::volume);
}

void Workspace::open_paths(const std::vector<std::string>& paths) {
  try {
    open_paths(paths, Addresses::refused);
  } catch (const AddressRefused& error) {
    prompt.dialog = Dialog::none;
    notice = {
        error.what(), Notice::Kind::warning, {{"Open it", [this, paths] { open_paths(paths, Addresses::allowed); }}}};
  }
}

void Workspace::open_paths(const std::vector<std::string>& paths, Addresses addresses) {
  if (is_borrowed_ && !(paths.size() == 1 && names_json(paths[0]) && is_recipe(paths[0])))
    throw Error("this window shows its program's cloud, and opens only recipes");
  Session wanted{.look = document.look, .up = document.camera.up_axis};
  // The user's own axis lasts from cloud to cloud, but not one that a camera's cloud brought.
  if (!document.layers.empty() && up_of_camera(*document.layers[0]) == wanted.up) wanted.up = Up::z;
  if (std::ranges::none_of(paths, names_json)) {
    wanted.layers = {layer_of(paths)};
  } else if (paths.size() > 1) {
    throw Error("a session or a recipe opens alone");
  } else if (!is_recipe(paths[0])) {
    wanted = read_session(paths[0], addresses);
  } else {
    if (!is_ready()) throw Error("{} is a recipe; open a point cloud first", paths[0]);
    current().pipeline->set_steps(read_recipe(paths[0], addresses));
    notice = {fmt::format("The steps are now those of {}", std::filesystem::path(paths[0]).filename().string())};
    if (!prompt.is_saving) prompt.dialog = Dialog::none;
    return;
  }
  guard([this, paths, wanted] { open(wanted, paths); });
}

void Workspace::open(Session session, std::vector<std::string> paths) {
  notice = {};
  opener.open(std::move(session));
  opened_paths_ = std::move(paths);
}

void Workspace::add_paths(const std::vector<std::string>& paths) {
  if (!has_files() || std::ranges::any_of(paths, names_json)) return open_paths(paths);
  // The sample opens alone.
  if (names_sample(current().files[0])) return document.layers.size() > 1 ? add_layer(paths) : open_paths(paths);
  SavedLayer wanted = current().saved();
  for (const std::string& file : layer_of(paths).files) {
    const auto is_it = [&](const std::string& other) {
      std::error_code absent;
      return std::filesystem::equivalent(file, other, absent);
    };
    if (std::ranges::none_of(wanted.files, is_it)) wanted.files.push_back(file);
  }
  opener.replace(current().id, std::move(wanted), !playback);
  prompt.dialog = Dialog::none;
  opened_paths_.clear();
}

void Workspace::add_layer(const std::vector<std::string>& paths) {
  if (!has_files()) return open_paths(paths);
  if (std::ranges::any_of(paths, names_json)) throw Error("a session or a recipe cannot be a layer; open it instead");
  opener.add(layer_of(paths));
  prompt.dialog = Dialog::none;
  opened_paths_ = paths;
}

void Workspace::borrow(std::span<const std::shared_ptr<Pipeline>> lent, const Session& view) {
  opener.cancel();
  Layers layers;
  for (std::size_t i = 0; i < lent.size(); ++i) {
    lent[i]->enable_histograms();
    Layer& layer = *layers.emplace_back(std::make_shared<Layer>(lent[i]));
    layer.id = i;
    layer.given_name = view.layers.at(i).name;
    layer.set_colours(view.layers[i].colours);
  }
  document.camera = camera_for(layers, view, rig.viewport.size);
  document.reset(layers, view);
  focus = {};
  is_borrowed_ = true;
}

void Workspace::guard(std::function<void()> action) {
  if (prompt.is_saving) {
    prompt.once_saved = std::move(action);
  } else if (!is_borrowed_ && document.has_unsaved_work()) {
    prompt.once_saved = std::move(action);
    prompt.dialog = Dialog::unsaved;
  } else {
    prompt.dialog = Dialog::none;
    action();
  }
}

void Workspace::apply() {
  foreground.work = {"Applying the steps",
                     [this](const Progress& progress) { document.history.apply(current(), progress); }};
}

void Workspace::undo() {
  foreground.work = {"Undoing", [this](const Progress& progress) { document.history.undo(progress); }};
}

void Workspace::redo() {
  foreground.work = {"Redoing", [this](const Progress& progress) { document.history.redo(progress); }};
}

void Workspace::quit() {
  guard([this] { has_quit_ = true; });
}

void Workspace::continue_opening() {
  if (!opener.is_busy()) return opened_paths_.clear();
  if (!opener.has_news()) return;
  foreground.work = {opener.title(), [this](const Progress& progress) { take_opened(progress); }, false};
}

void Workspace::take_opened(const Progress& progress) {
  Layers opened;
  try {
    opened = opener.update(progress);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    notice = {error.what(), Notice::Kind::problem, ways_past_failure(*this)};
  }
  if (opened.empty()) return;
  focus = {.layer = opened.front()->id};
  preferences.remember(std::exchange(opened_paths_, {}));
  notice = remarks_on(opened, *this);
}

void Workspace::continue_fitting() {
  if (!std::exchange(wants_fit_, false)) return;
  for (const LayerPtr& layer : document.layers) {
    layer->pipeline->wait_for_numbers();
    wants_fit_ |= layer->pipeline->stack().done() < layer->pipeline->steps().size();
  }
  if (!wants_fit_) rig.fit();
}

void Workspace::continue_work(bool is_dragging) {
  for (const LayerPtr& layer : document.layers) notice.attempt([&] { layer->pipeline->poll(); });
  notice.attempt([&] { continue_opening(); });
  follow_layers();
  notice.attempt([&] { continue_fitting(); });
  const bool is_at_work = is_dragging || opener.is_busy() || prompt.dialog != Dialog::none;
  notice.attempt([&] { detail.update(document.layers, document.camera, rig.viewport.size, is_at_work); });
  if (!playback) return;
  // What a dialog is about must hold still.
  if (opener.is_busy() || prompt.dialog != Dialog::none) playback->play(false);
  notice.attempt([&] {
    const std::optional<Sensor> sensor = sensor_of(playback->layer());
    if (opener.is_busy() || !playback->advance()) return;
    focus.inspected.reset();
    ride_along(document.camera, sensor, sensor_of(playback->layer()));
  });
}

bool Workspace::is_working() {
  const auto is_searching = [](const LayerPtr& layer) { return layer->pipeline->stack().progress().has_value(); };
  return prompt.is_saving || opener.is_busy() || std::ranges::any_of(document.layers, is_searching) ||
         (playback && playback->is_busy()) || (detail.is_busy() && prompt.dialog == Dialog::none) || loader.sweep() > 0;
}

/// An edit that makes a cycle is taken back.
void Workspace::follow_references() {
  if (!notice.attempt([&] { link_layers(document.layers); })) notice.attempt([&] { document.history.revert(); });
}

void Workspace::follow_layers() {
  follow_references();
  rig.subject = shown();
  if (document.layers.empty()) return;
  Layer& layer = current();
  if (focus.layer != layer.id) focus = {.layer = layer.id};
  if (playback && &playback->layer() != &layer) playback.reset();
  if (!playback && layer.frame) playback.emplace(loader, *std::ranges::find(document.layers, layer.id, &Layer::id));
  document.move_measurements();
  if (!focus.inspected) return;
  const Layer* owner = find_layer(document.layers, focus.inspected->place.layer);
  owner != nullptr && owner->visible ? focus.inspected->place.follow(*owner) : focus.inspected.reset();
}

}  // namespace cloudsieve
