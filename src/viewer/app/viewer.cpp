#include "viewer/app/viewer.hpp"

#include <filesystem>

#include "gl/window.hpp"
#include "viewer/app/interface.hpp"
#include "viewer/app/picture_pane.hpp"
#include "viewer/app/profile_pane.hpp"
#include "viewer/app/shortcuts.hpp"
#include "viewer/dialogs/dialogs.hpp"
#include "viewer/panels/bars.hpp"
#include "viewer/panels/look_panel.hpp"
#include "viewer/panels/overlay.hpp"
#include "viewer/panels/panel.hpp"
#include "viewer/panels/volume_plate.hpp"
#include "viewer/tools/align_tool.hpp"
#include "viewer/tools/pointer.hpp"
#include "viewer/tools/volume_tool.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

/// Dear ImGui takes a few frames to work through queued input and to lay out what it changed.
constexpr int settling_frames = 4;
/// How long after the last input a tooltip may still come up.
constexpr double tooltip_seconds = 0.7;
/// Between the frames that foreground work draws. Shorter work draws none, and so loses no input.
constexpr double foreground_frame_seconds = 0.04;
/// From this width on, in dp, the look panel starts open.
constexpr float roomy_width = 1500;

std::filesystem::path unused_screenshot_name() {
  for (int number = 1;; ++number) {
    std::filesystem::path file = std::filesystem::absolute(fmt::format("cloudsieve-{:03}.png", number));
    if (!std::filesystem::exists(file)) return file;
  }
}

}  // namespace

class Viewer::Loop {
 public:
  explicit Loop(const ViewerOptions& options)
      : start_(options.session), workspace_(std::make_shared<Engine>(options.backend, Graphics::opengl)) {
    document_.look = start_.look;
    document_.camera.up_axis = start_.up;
    interface_.set_zoom(workspace_.preferences.zoom);
    int width = 0;
    glfwGetWindowSize(window_.handle(), &width, nullptr);
    workspace_.shows_look_panel = static_cast<float>(width) >= dp(roomy_width);
    lay_out();
  }

  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] Sketch& sketch() { return picture_.sketch(); }
  [[nodiscard]] const Session& start() const { return start_; }

  /// The widgets run first, so that what they change is drawn in this same frame.
  void draw_frame() {
    if (workspace_.foreground.work.run) run_foreground_work();
    interface_.set_zoom(workspace_.preferences.zoom);
    lay_out();
    Interface::begin_frame();
    follow_layers();
    status_.frame_milliseconds = picture_.timer().milliseconds();
    // Before anything changes, since it picks from the last picture.
    attempt([&] { move_pointer(); });
    take_requests();
    const Revisions counted = revisions([](Pipeline& pipeline) { return pipeline.numbers().revision; });
    draw_widgets();
    const bool whole_window = Interface::was_pressed(GLFW_KEY_F12, GLFW_MOD_SHIFT);
    const bool wants_screenshot = whole_window || Interface::was_pressed(GLFW_KEY_F12);

    attempt([&] { workspace_.volumes.update(document_.layers); });
    const bool is_drawn = draw_picture(wants_screenshot);
    attempt([&] { profile_.draw(); });
    // Only now is it known that the edits can be drawn.
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) attempt([&] { document_.history.record(); });
    if (is_drawn && wants_screenshot && !whole_window) attempt([&] { save_screenshot(renderer_.read()); });
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (is_drawn && workspace_.has_cloud()) attempt([&] { picture_.annotate(); });
    Interface::end_frame();
    if (whole_window) workspace_.notice.attempt([&] { save_screenshot(read_framebuffer(window_size_)); });
    glfwSwapBuffers(window_.handle());

    const bool is_counted = counted == revisions([](Pipeline& pipeline) { return pipeline.revision(); });
    is_changing_ = (is_drawn && !is_counted) || picture_.timer().is_pending() || Interface::has_input() ||
                   workspace_.rig.destination || pointer_.is_flying() || workspace_.foreground.work.run ||
                   awaits_cells() || picture_.is_gliding();
    const bool is_busy = is_changing_ || workspace_.is_working() || picture_.thinning() > 0;
    frames_left_ = is_busy ? settling_frames : std::max(frames_left_ - 1, 0);
    const Camera& camera = document_.camera;
    ui_report::note(
        "picture", viewport_.min(), viewport_.max(),
        fmt::format("{} {} {} {} {} {} {:d} {}", camera.target.x, camera.target.y, camera.target.z, camera.distance,
                    camera.heading, camera.tilt, camera.perspective, static_cast<int>(camera.up_axis)));
    ui_report::finish_frame(frames_left_ == 0, Interface::has_input());
  }

  /// Sleeps until there is input, or something on screen is due to change.
  void wait_for_cause(std::optional<double> most_seconds) {
    if (frames_left_ > 0) {
      last_activity_ = glfwGetTime();
      // Work in the background should have the cores, not a window that only shows its progress.
      if (is_changing_ || !(workspace_.is_working() || picture_.thinning() > 0)) return;
      glfwWaitEventsTimeout(workspace_.playback && workspace_.playback->is_busy() ? 0.004 : 0.04);
      return;
    }
    const Notice& notice = workspace_.notice;
    const bool is_fading = !notice.text.empty() && notice.kind == Notice::Kind::news;
    if (is_fading || ImGui::GetIO().WantTextInput || glfwGetTime() - last_activity_ < tooltip_seconds) {
      glfwWaitEventsTimeout(std::min(most_seconds.value_or(0.2), 0.2));
    } else if (most_seconds) {
      glfwWaitEventsTimeout(*most_seconds);
    } else {
      glfwWaitEvents();
    }
  }

 private:
  using Revisions = std::vector<std::pair<const Pipeline*, std::uint64_t>>;

  [[nodiscard]] Revisions revisions(std::uint64_t (*of)(Pipeline&)) const {
    Revisions all;
    for (const LayerPtr& layer : workspace_.shown()) all.emplace_back(layer->pipeline.get(), of(*layer->pipeline));
    return all;
  }

  /// Whether a raster is on its way from the device. One that waits for a search is not yet.
  [[nodiscard]] bool awaits_cells() {
    return (workspace_.prompt.awaits_preview || workspace_.volumes.is_working()) && !workspace_.is_working();
  }

  /// No part of a frame can end the window: what it throws becomes the notice, and the other parts go on.
  bool attempt(const std::function<void()>& part) {
    return workspace_.notice.attempt([&] { Interface::unwinding(part); });
  }

  void lay_out() {
    glm::ivec2 units;
    glfwGetWindowSize(window_.handle(), &units.x, &units.y);
    glfwGetFramebufferSize(window_.handle(), &window_size_.width, &window_size_.height);
    const double density = std::max(window_size_.width, 1) / static_cast<double>(std::max(units.x, 1));
    const auto pixels = [&](float length) { return static_cast<int>(length * density); };
    const glm::ivec2 lower_left(pixels(panel_width()),
                                pixels(status_bar_height() + (workspace_.playback ? playback_bar_height() : 0)));
    const int right = window_size_.width - (workspace_.shows_look_panel ? pixels(look_panel_width()) : 0);
    const int top = window_size_.height - pixels(toolbar_height());
    whole_ = {{panel_width(), toolbar_height()},
              density,
              {std::max(right - lower_left.x, 1), std::max(top - lower_left.y, 1)},
              lower_left};
    viewport_ = profile_.split(whole_);
  }

  void follow_layers() {
    workspace_.follow_layers();
    const Layers& shown = workspace_.rig.subject;
    picture_.follow_layers();
    const std::string title = shown.empty() ? "cloudsieve" : shown.front()->name() + " - cloudsieve";
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.handle(), title.c_str());
  }

  void move_pointer() {
    if (workspace_.is_ready()) {
      bool is_taken = profile_.move_section(renderer_);
      is_taken |= volume_tool_.update(workspace_.editor(), workspace_.volumes, renderer_);
      is_taken |= align_tool_.move_handles(!is_taken);
      pointer_.update(workspace_.editor(), document_.measurements, renderer_, is_taken);
      if (const auto pair = pointer_.take_pair()) align_tool_.add_pair(*pair);
      return profile_.move_pointer(pointer_);
    }
    workspace_.focus.tool = Tool::inspect;
    if (workspace_.has_cloud()) pointer_.look_around(workspace_.rig, renderer_);
  }

  /// What has happened outside the widgets: the window manager, other programs, and work in the background.
  void take_requests() {
    if (glfwWindowShouldClose(window_.handle()) == GLFW_TRUE) {
      glfwSetWindowShouldClose(window_.handle(), GLFW_FALSE);
      attempt([&] { workspace_.quit(); });
    }
    if (std::vector<std::string> paths = Interface::take_dropped(); !paths.empty())
      attempt([&] { workspace_.open_paths(paths); });
    workspace_.continue_work(ImGui::IsAnyMouseDown());
  }

  void draw_panels() {
    attempt([&] { draw_toolbar(workspace_); });
    attempt([&] { draw_panel(workspace_); });
    attempt([&] { profile_.draw_controls(); });
    attempt([&] { draw_volume_plate(workspace_); });
    attempt([&] { align_tool_.draw(); });
    if (workspace_.shows_look_panel) {
      const auto editor = workspace_.is_ready() ? std::optional(workspace_.editor()) : std::nullopt;
      attempt([&] { draw_look_panel(document_.look, workspace_.rig, editor); });
    }
  }

  void draw_widgets() {
    draw_panels();
    attempt([&] { draw_overlay(workspace_); });
    attempt([&] { handle_shortcuts(workspace_); });
    attempt([&] { dialogs_.draw(workspace_); });
    // The widgets may have opened or closed a layer or a panel.
    follow_layers();
    lay_out();
    if (workspace_.playback) draw_playback_bar(*workspace_.playback, whole_, workspace_.is_ready());
    status_.tool = workspace_.has_cloud() ? std::optional(workspace_.focus.tool) : std::nullopt;
    status_.thinning = picture_.thinning();
    status_.hint = profile_.hint();
    if (status_.tool == Tool::volume) status_.hint = volume_tool_.hint();
    draw_status_bar(status_);
  }

  void run_foreground_work() {
    Foreground& foreground = workspace_.foreground;
    foreground.is_running = true;
    double last_frame = glfwGetTime();
    workspace_.notice.attempt([&] {
      try {
        foreground.work.run([&](double done) {
          foreground.progress = done;
          if (glfwGetTime() - last_frame > foreground_frame_seconds) {
            draw_foreground_frame();
            last_frame = glfwGetTime();
          }
          if (foreground.is_cancelled) throw Cancelled();
        });
      } catch (const Cancelled&) {
        workspace_.notice = {"Cancelled"};
      }
    });
    foreground = {};
    // The pointer picks from the last picture.
    follow_layers();
    draw_picture(false);
  }

  /// It changes nothing but the camera, since the work that called for it is half done.
  void draw_foreground_frame() {
    glfwPollEvents();
    lay_out();
    Interface::begin_frame();
    Foreground& foreground = workspace_.foreground;
    const bool is_live = !foreground.work.moves_points;
    if (is_live && workspace_.has_cloud()) attempt([&] { pointer_.look_around(workspace_.rig, renderer_); });
    ImGui::PushStyleVar(ImGuiStyleVar_DisabledAlpha, 1);
    ImGui::BeginDisabled();
    ImGui::PopStyleVar();
    draw_panels();
    ImGui::EndDisabled();
    draw_status_bar(status_);
    draw_foreground(workspace_);
    foreground.is_cancelled |=
        Interface::was_pressed(GLFW_KEY_ESCAPE) || glfwWindowShouldClose(window_.handle()) == GLFW_TRUE;
    clear_window();
    attempt([&] { is_live ? picture_.draw(false) : picture_.show(); });
    attempt([&] { profile_.show(); });
    if (workspace_.has_cloud()) attempt([&] { picture_.annotate(); });
    Interface::end_frame();
    glfwSwapBuffers(window_.handle());
    ui_report::finish_frame(false, Interface::has_input());
  }

  static void clear_window() {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
  }

  /// A look or an edit may need more memory than there is. It is then taken back, and the work before it stays.
  bool draw_picture(bool in_full) {
    clear_window();
    Notice& notice = workspace_.notice;
    const auto draw = [&] {
      picture_.draw(in_full);
      good_look_ = document_.look;
    };
    if (notice.attempt(draw)) return true;
    document_.look = good_look_;
    workspace_.focus.step.reset();
    if (notice.attempt(draw)) return true;
    // A program's own edits are not the window's to take back.
    if (workspace_.has_files()) notice.attempt([&] { document_.history.revert(); });
    follow_layers();
    return notice.attempt(draw);
  }

  void save_screenshot(const Image& image) {
    const std::filesystem::path file = unused_screenshot_name();
    write_png(image, file);
    workspace_.notice = {"Saved " + file.string()};
  }

  Session start_;
  gl::Window window_{"cloudsieve"};
  Interface interface_{window_};
  Workspace workspace_;
  Document& document_ = workspace_.document;
  Viewport& viewport_ = workspace_.rig.viewport;
  Device& device_ = *workspace_.loader.engine()->device;
  Status status_{device_.name(), device_.backend()};
  PicturePane picture_{workspace_};
  const Renderer& renderer_ = picture_.renderer();
  ProfilePane profile_{workspace_};
  Viewport whole_;  ///< What the picture and the profile share.
  Dialogs dialogs_;
  Pointer pointer_;
  VolumeTool volume_tool_;
  AlignTool align_tool_{workspace_};
  Look good_look_ = start_.look;  ///< The document's, when it was last drawn.
  std::string title_;
  Size window_size_;
  bool is_changing_ = false;
  int frames_left_ = settling_frames;
  double last_activity_ = 0;
};

Viewer::Viewer(const ViewerOptions& options) : loop_(std::make_unique<Loop>(options)) {}
Viewer::~Viewer() = default;

void Viewer::open() {
  Session session = loop_->start();
  if (session.layers.empty()) session.layers.emplace_back();
  SavedLayer& first = session.layers[0];
  if (first.files.empty()) first.files = {"sample"};
  std::vector<std::string> paths = first.files;
  if (first.frame && !is_recording(paths[0])) paths = {std::filesystem::absolute(paths[0]).parent_path()};
  loop_->workspace().open(std::move(session), std::move(paths));
}

std::shared_ptr<Engine> Viewer::engine() const { return loop_->workspace().loader.engine(); }

void Viewer::show(std::span<const std::shared_ptr<Pipeline>> pipelines) {
  loop_->workspace().borrow(pipelines, loop_->start());
}

Sketch& Viewer::sketch() { return loop_->sketch(); }

const Camera& Viewer::camera() const { return loop_->workspace().document.camera; }

void Viewer::set_camera(const Camera& camera) {
  loop_->workspace().rig.destination.reset();
  loop_->workspace().document.camera = camera;
}

void Viewer::frame_kept() { loop_->workspace().fit_once_done(); }

bool Viewer::draw_frame() {
  glfwPollEvents();
  if (!loop_->workspace().has_quit()) loop_->draw_frame();
  return !loop_->workspace().has_quit();
}

void Viewer::frame(const Bounds& bounds) { loop_->workspace().rig.fit(bounds); }

void Viewer::wait(std::optional<double> seconds) { loop_->wait_for_cause(seconds); }

bool Viewer::run() {
  while (draw_frame()) wait();
  return loop_->workspace().has_cloud();
}

}  // namespace cloudsieve
