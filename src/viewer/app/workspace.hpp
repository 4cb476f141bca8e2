#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "core/error.hpp"
#include "pipeline/history.hpp"
#include "pipeline/inspect.hpp"
#include "render/renderer.hpp"
#include "render/session.hpp"
#include "viewer/app/playback.hpp"
#include "viewer/app/preferences.hpp"
#include "viewer/app/viewport.hpp"

namespace cloudsieve {

/// A line over the picture. News fades, and the others stay until they are dismissed.
struct Notice {
  enum class Kind : std::uint8_t { news, warning, problem };

  std::string text;
  Kind kind = Kind::news;
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

/// What a click in the picture does.
enum class Tool : std::uint8_t { inspect, distance, angle, lasso };

enum class Dialog : std::uint8_t {
  none,
  open,
  add,
  save_points,
  save_recipe,
  save_session,
  save_picture,
  unsaved,
  shortcuts
};

/// Files on their way to taking the pipeline's place.
struct Opening {
  Opening(const std::shared_ptr<Engine>& engine, Session wanted, bool keeps_work)
      : session(std::move(wanted)),
        job(engine, session.files_to_read(), session.columns, !keeps_work),
        keeps_work(keeps_work) {}

  Session session;
  LoadJob job;
  std::vector<std::string> paths;  ///< As the user named them, for the list of recent files.
  bool keeps_work;                 ///< Whether these are the present steps and view, over another set of files.
  std::shared_ptr<Pipeline> preview;
  Camera camera_before;  ///< Of the preview.
  Camera first_camera;   ///< On the preview.
};

/// What the window shows, and the panels and the mouse edit.
class Workspace {
 public:
  explicit Workspace(std::shared_ptr<Engine> opened);

  const std::shared_ptr<Engine> engine;
  const std::string device_name = engine->device->name();

 private:
  std::shared_ptr<Pipeline> pipeline_;

 public:
  History history{*pipeline_};
  std::vector<std::string> files;  ///< None for a pipeline that a program lent.
  std::vector<std::string> columns;
  std::optional<Playback> playback;
  std::optional<Opening> opening;

  Camera camera;
  std::optional<Camera> destination;  ///< Where the camera is flying to.
  Look look;
  std::vector<Measurement> measurements;

  Tool tool = Tool::inspect;
  std::optional<std::size_t> selected;  ///< The step whose handles show.
  std::optional<std::size_t> revealed;  ///< A new step, to keep in sight.
  std::optional<PointFacts> inspected;

  Viewport viewport;
  bool shows_look_panel = false;
  Preferences preferences;
  Notice notice;
  Dialog dialog = Dialog::none;
  std::function<void()> once_saved;  ///< What waits for the user to save their work, or give it up.
  bool is_saving = false;
  bool has_quit = false;
  double frame_milliseconds = 0;
  std::uint32_t thinning = 0;

  [[nodiscard]] Pipeline& pipeline() const { return *pipeline_; }
  /// The pipeline, or the first points of the one that is being opened.
  [[nodiscard]] Pipeline& shown() const { return *share_shown(); }
  [[nodiscard]] const std::shared_ptr<Pipeline>& share_shown() const {
    return opening && opening->preview ? opening->preview : pipeline_;
  }
  [[nodiscard]] bool has_cloud() const { return !files.empty() || is_borrowed_ || &shown() != pipeline_.get(); }
  /// Whether the steps can be edited and saved.
  [[nodiscard]] bool is_ready() const { return has_cloud() && !opening; }
  [[nodiscard]] Session session() const;

  /// Runs something that the user asked for. If it fails, the window says why and carries on.
  template <class Action>
  bool attempt(const Action& action) {
    try {
      action();
      return true;
    } catch (const std::exception& error) {
      notice = {error.what(), Notice::Kind::problem};
      return false;
    }
  }

  /// Point clouds, a folder, a session or a recipe. It asks first if work would be lost.
  void open_paths(const std::vector<std::string>& paths);
  /// Keeps the steps and the view.
  void add_paths(const std::vector<std::string>& paths);
  /// Starts reading. The pipeline stays as it is until that has succeeded.
  void open(Session wanted, bool keeps_work = false);
  void continue_opening();
  void cancel_opening();
  void continue_playback();
  void borrow(std::shared_ptr<Pipeline> lent, const Session& view);

  [[nodiscard]] bool has_unsaved_work() const;
  void mark_saved(bool with_measurements);
  void quit();

  void add_step(const Step& step);
  void edit_step(std::size_t index, const std::function<void(Step&)>& edit);
  void colour_by(const std::string& field);

  /// Frames the kept points, or the whole cloud while none is kept.
  void fit();
  void look_from(View view);
  void fly_to(glm::dvec3 point, double distance);

 private:
  void guard(std::function<void()> action);
  void adopt(std::shared_ptr<Pipeline> next);
  void finish_opening(const std::shared_ptr<Pipeline>& next);

  bool is_borrowed_ = false;
  std::vector<Step> saved_steps_;
  std::vector<Measurement> saved_measurements_;
};

}  // namespace cloudsieve
