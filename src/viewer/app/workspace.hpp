#pragma once

#include <functional>
#include <string>

#include "core/address.hpp"
#include "render/volume_maps.hpp"
#include "viewer/app/detail_follower.hpp"
#include "viewer/app/foreground.hpp"
#include "viewer/app/layer_comparison.hpp"
#include "viewer/app/layer_editor.hpp"
#include "viewer/app/opener.hpp"
#include "viewer/app/playback.hpp"
#include "viewer/app/preferences.hpp"
#include "viewer/app/prompt.hpp"

namespace cloudsieve {

/// The parts of the window's state, and the commands that concern several of them. The toolbar, the keys and the
/// dialogs give those commands; a panel is handed only the parts that it edits.
class Workspace {
 public:
  explicit Workspace(std::shared_ptr<Engine> engine) : loader(std::move(engine)) {}

  Loader loader;
  Document document;
  CameraRig rig{document.camera};
  Opener opener{loader, document, rig};
  std::optional<Playback> playback;  ///< Of the current layer, if it has frames.
  DetailFollower detail{loader};
  Foreground foreground;
  Focus focus;
  LayerFlip flip;
  VolumeMaps volumes;
  Notice notice;
  Prompt prompt;
  Preferences preferences;
  bool shows_look_panel = false;

  /// The document's layers, or the first points of one that is being opened.
  [[nodiscard]] Layers shown() const { return opener.preview() ? Layers{opener.preview()} : document.layers; }
  [[nodiscard]] bool has_cloud() const { return !document.layers.empty() || opener.preview(); }
  /// Whether the layers can be edited and saved.
  [[nodiscard]] bool is_ready() const {
    return !document.layers.empty() && !opener.is_busy() && !foreground.is_running;
  }
  /// Whether they came from files, rather than from a program that lent its cloud.
  [[nodiscard]] bool has_files() const { return !document.layers.empty() && !is_borrowed_; }
  /// The layer in focus, or the last if that one has gone. The document must have one.
  [[nodiscard]] Layer& current() const;
  [[nodiscard]] LayerEditor editor() { return {current(), focus, rig, notice, document.layers, prompt}; }

  /// Adds the layers' volumes, with their maps while their tool is in hand.
  void sketch_volumes(Sketch& sketch) const;

  /// Point clouds, a folder, a session or a recipe. It asks first if work would be lost, or an address opened that the
  /// user has not named.
  void open_paths(const std::vector<std::string>& paths);
  /// `paths` are as the user named them, for the list of recent files.
  void open(Session session, std::vector<std::string> paths);
  /// To the current layer, which keeps its steps.
  void add_paths(const std::vector<std::string>& paths);
  void add_layer(const std::vector<std::string>& paths);
  void borrow(std::span<const std::shared_ptr<Pipeline>> lent, const Session& view);
  /// Frames the layers when their steps have finished.
  void fit_once_done() { wants_fit_ = true; }
  void apply();
  void undo();
  void redo();
  /// Runs `action`, which would lose unsaved work, once the user has saved that or given it up.
  void guard(std::function<void()> action);
  void quit();
  [[nodiscard]] bool has_quit() const { return has_quit_; }

  /// Takes in what the background has finished. A failure becomes the notice.
  void continue_work(bool is_dragging);
  [[nodiscard]] bool is_working();
  /// Brings the other parts into line with the document's layers, after any edit.
  void follow_layers();

 private:
  void open_paths(const std::vector<std::string>& paths, Addresses addresses);
  void continue_opening();
  void take_opened(const Progress& progress);
  void continue_fitting();
  void follow_references();

  bool is_borrowed_ = false;
  bool has_quit_ = false;
  bool wants_fit_ = false;
  std::vector<std::string> opened_paths_;
};

}  // namespace cloudsieve
