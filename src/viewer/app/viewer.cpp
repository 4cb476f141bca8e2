#include "viewer/app/viewer.hpp"

#include <filesystem>

#include "gl/window.hpp"
#include "render/annotations.hpp"
#include "viewer/app/frame_timer.hpp"
#include "viewer/app/interface.hpp"
#include "viewer/app/shortcuts.hpp"
#include "viewer/app/thinning.hpp"
#include "viewer/dialogs/dialogs.hpp"
#include "viewer/panels/bars.hpp"
#include "viewer/panels/look_panel.hpp"
#include "viewer/panels/overlay.hpp"
#include "viewer/panels/panel.hpp"
#include "viewer/tools/pointer.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

/// Dear ImGui takes a few frames to work through queued input and to lay out what it changed.
constexpr int settling_frames = 4;
/// How long after the last input a tooltip may still come up.
constexpr double tooltip_seconds = 0.7;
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
    workspace_.look = start_.look;
    workspace_.camera.up_axis = start_.up;
    interface_.set_zoom(workspace_.preferences.zoom);
    int width = 0;
    glfwGetWindowSize(window_.handle(), &width, nullptr);
    workspace_.shows_look_panel = static_cast<float>(width) >= dp(roomy_width);
    lay_out();
  }
  ~Loop() {
    workspace_.opening.reset();
    workspace_.playback.reset();
    LoadJob::sweep(true);
  }
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] const Session& start() const { return start_; }

  /// The widgets run first, so that what they change is drawn in this same frame.
  void draw_frame() {
    interface_.set_zoom(workspace_.preferences.zoom);
    lay_out();
    Interface::begin_frame();
    follow_pipeline();
    workspace_.frame_milliseconds = timer_.milliseconds();
    // Before anything changes, since it picks from the last picture.
    workspace_.attempt([&] { pointer_.update(workspace_, renderer_); });
    take_requests();
    const Pipeline* const counted = &workspace_.shown();
    const std::uint64_t counted_revision = workspace_.shown().numbers().revision;
    draw_widgets();
    const bool whole_window = Interface::was_pressed(GLFW_KEY_F12, GLFW_MOD_SHIFT);
    const bool wants_screenshot = whole_window || Interface::was_pressed(GLFW_KEY_F12);

    follow_pipeline();
    draw_picture(wants_screenshot);
    const Viewport& viewport = workspace_.viewport;
    if (wants_screenshot && !whole_window) workspace_.attempt([&] { save_screenshot(renderer_.read()); });
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (workspace_.has_cloud()) {
      annotate(canvas_, {*drawn_, workspace_.camera, drawn_look_, workspace_.measurements, viewport.size,
                         dp(1) * static_cast<float>(viewport.density)});
      canvas_.finish(picture_corner_, viewport.size);
    }
    Interface::end_frame();
    if (whole_window) workspace_.attempt([&] { save_screenshot(read_framebuffer(window_size_)); });
    glfwSwapBuffers(window_.handle());

    is_changing_ = counted != drawn_.get() || counted_revision != drawn_->revision() || timer_.is_pending() ||
                   Interface::has_input() || workspace_.destination || pointer_.is_flying();
    const bool is_busy = is_changing_ || is_waiting() || workspace_.thinning > 0;
    frames_left_ = is_busy ? settling_frames : std::max(frames_left_ - 1, 0);
    const Camera& camera = workspace_.camera;
    ui_report::note(
        "picture", viewport.min(), viewport.max(),
        fmt::format("{} {} {} {} {} {} {:d} {}", camera.target.x, camera.target.y, camera.target.z, camera.distance,
                    camera.heading, camera.tilt, camera.perspective, static_cast<int>(camera.up_axis)));
    ui_report::finish_frame(frames_left_ == 0, Interface::has_input());
  }

  /// Sleeps until there is input, or something on screen is due to change.
  void wait_for_cause(std::optional<double> most_seconds) {
    if (frames_left_ > 0) {
      last_activity_ = glfwGetTime();
      // Work in the background should have the cores, not a window that only shows its progress.
      if (is_changing_ || !(is_waiting() || workspace_.thinning > 0)) return;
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
  [[nodiscard]] bool is_waiting() const {
    return workspace_.is_saving || workspace_.opening || workspace_.pipeline().stack().progress() ||
           (workspace_.playback && workspace_.playback->is_busy()) || LoadJob::sweep(false) > 0;
  }

  void lay_out() {
    glm::ivec2 units;
    glfwGetWindowSize(window_.handle(), &units.x, &units.y);
    glfwGetFramebufferSize(window_.handle(), &window_size_.width, &window_size_.height);
    const double density = std::max(window_size_.width, 1) / static_cast<double>(std::max(units.x, 1));
    const auto pixels = [&](float length) { return static_cast<int>(length * density); };
    picture_corner_ = {pixels(panel_width()), pixels(status_bar_height() + playback_bar_height(workspace_))};
    const int right = window_size_.width - pixels(look_panel_width(workspace_));
    const int top = window_size_.height - pixels(toolbar_height());
    workspace_.viewport = {{panel_width(), toolbar_height()},
                           density,
                           {std::max(right - picture_corner_.x, 1), std::max(top - picture_corner_.y, 1)}};
  }

  void follow_pipeline() {
    if (drawn_.get() == &workspace_.shown()) return;
    renderer_.show(workspace_.shown());
    drawn_ = workspace_.share_shown();
    glfwSetWindowTitle(
        window_.handle(),
        (workspace_.has_cloud() ? drawn_->cloud().header().name + " - cloudsieve" : "cloudsieve").c_str());
  }

  /// What has happened outside the widgets: the window manager, other programs, and work in the background.
  void take_requests() {
    if (glfwWindowShouldClose(window_.handle()) == GLFW_TRUE) {
      glfwSetWindowShouldClose(window_.handle(), GLFW_FALSE);
      workspace_.quit();
    }
    if (std::vector<std::string> paths = Interface::take_dropped(); !paths.empty())
      workspace_.attempt([&] { workspace_.open_paths(paths); });
    workspace_.attempt([&] { workspace_.pipeline().poll(); });
    workspace_.attempt([&] { workspace_.continue_opening(); });
    workspace_.attempt([&] { workspace_.continue_playback(); });
  }

  void draw_widgets() {
    draw_toolbar(workspace_);
    draw_panel(workspace_);
    draw_look_panel(workspace_);
    draw_overlay(workspace_);
    workspace_.attempt([&] { handle_shortcuts(workspace_); });
    dialogs_.draw(workspace_);
    // The widgets may have opened or closed a panel.
    lay_out();
    draw_bottom_bars(workspace_);
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) workspace_.history.record();
  }

  void draw_picture(bool in_full) {
    const Size size = workspace_.viewport.size;
    Look look = look_for_editing(workspace_);
    const bool has_changed =
        !renderer_.has_drawn(workspace_.camera, look, Thinning::size_at(workspace_.thinning, size));
    if (const auto timed = timer_.take_timed()) thinning_.learn(*timed, timed_level_, drawn_->numbers().kept);
    workspace_.thinning = in_full ? 0 : thinning_.level(has_changed, glfwGetTime());
    renderer_.thin(workspace_.thinning);
    if (!timer_.is_pending()) timed_level_ = workspace_.thinning;
    const Size drawn = Thinning::size_at(workspace_.thinning, size);
    const auto draw = [&] { return renderer_.draw(workspace_.camera, look, drawn, true); };
    // A look may need more memory than there is.
    if (!workspace_.attempt([&] { timer_.time(draw); })) {
      look = workspace_.look = drawn_look_;
      workspace_.selected.reset();
      draw();
    }
    drawn_look_ = look;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    const glm::ivec2 far = picture_corner_ + glm::ivec2(size.width, size.height);
    glBlitNamedFramebuffer(renderer_.framebuffer(), 0, 0, 0, drawn.width, drawn.height, picture_corner_.x,
                           picture_corner_.y, far.x, far.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (has_changed) thinning_.moved_at(glfwGetTime());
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
  std::shared_ptr<Pipeline> drawn_ = workspace_.share_shown();
  Renderer renderer_{*drawn_};
  Canvas canvas_;
  Dialogs dialogs_;
  Pointer pointer_;
  FrameTimer timer_;
  Thinning thinning_;
  std::uint32_t timed_level_ = 0;
  Look drawn_look_;
  Size window_size_;
  glm::ivec2 picture_corner_{0};  ///< Its lower left, in the framebuffer.
  bool is_changing_ = false;
  int frames_left_ = settling_frames;
  double last_activity_ = 0;
};

Viewer::Viewer(const ViewerOptions& options) : loop_(std::make_unique<Loop>(options)) {}
Viewer::~Viewer() = default;

void Viewer::open() {
  Session session = loop_->start();
  if (session.files.empty()) session.files = {"sample"};
  loop_->workspace().open(session);
  loop_->workspace().opening->paths =
      session.frame ? std::vector{std::filesystem::absolute(session.files[0]).parent_path().string()} : session.files;
}

std::shared_ptr<Engine> Viewer::engine() const { return loop_->workspace().engine; }

void Viewer::show(std::shared_ptr<Pipeline> pipeline) {
  loop_->workspace().borrow(std::move(pipeline), loop_->start());
}

bool Viewer::draw_frame() {
  glfwPollEvents();
  if (!loop_->workspace().has_quit) loop_->draw_frame();
  return !loop_->workspace().has_quit;
}

void Viewer::frame(const Bounds& bounds) { loop_->workspace().camera.fit(bounds, loop_->workspace().viewport.size); }

void Viewer::wait(std::optional<double> seconds) { loop_->wait_for_cause(seconds); }

bool Viewer::run() {
  while (draw_frame()) wait();
  return loop_->workspace().has_cloud();
}

}  // namespace cloudsieve
