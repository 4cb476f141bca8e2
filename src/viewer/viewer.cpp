#include "viewer/viewer.hpp"

#include <fmt/ranges.h>

#include <filesystem>

#include "gl/window.hpp"
#include "recipe/recipe.hpp"
#include "viewer/frame_timer.hpp"
#include "viewer/interface.hpp"
#include "viewer/navigation.hpp"
#include "viewer/panel.hpp"
#include "viewer/save_dialog.hpp"
#include "viewer/ui_report.hpp"

namespace cloudsieve {
namespace {

/// Dear ImGui takes a few frames to work through queued input and to lay out what it changed.
constexpr int settling_frames = 4;
/// How long after the last input a tooltip may still come up.
constexpr double tooltip_seconds = 0.7;

std::filesystem::path unused_screenshot_name() {
  for (int number = 1;; ++number) {
    std::filesystem::path file = std::filesystem::absolute(fmt::format("cloudsieve-{:03}.png", number));
    if (!std::filesystem::exists(file)) return file;
  }
}

Scene& start(Scene& scene, const ViewerOptions& options) {
  scene.stack().work_in_background();
  scene.set_steps(options.steps.empty() ? std::vector{range_step({"z"})} : options.steps);
  scene.set_colouring(options.colour, options.by_rank);
  scene.enable_histograms();
  return scene;
}

std::string filter_command(const ViewerOptions& options) {
  std::string command = options.files.empty() ? "cloudsieve filter sample" : "cloudsieve filter";
  for (const std::string& file : options.files) command += " " + shell_word(file);
  if (!options.columns.empty()) command += " --columns " + shell_word(fmt::to_string(fmt::join(options.columns, ",")));
  return command + " -o " + shell_word(options.output);
}

class Viewer {
 public:
  Viewer(Source source, const ViewerOptions& options)
      : engine_(options.mode, Graphics::opengl),
        scene_(engine_, std::move(source)),
        workspace_{.scene = start(scene_, options), .look = options.look, .device_name = engine_.device->name()},
        save_dialog_(options.output) {
    glfwSetWindowTitle(window_.handle(), (scene_.cloud().header().name + " - cloudsieve").c_str());
    workspace_.command = filter_command(options);
    measure_window();
    scene_.wait_for_numbers();
    workspace_.look_from(options.view);
  }

  void run() {
    while (glfwWindowShouldClose(window_.handle()) == GLFW_FALSE) {
      draw_frame();
      wait_for_cause();
    }
  }

 private:
  void measure_window() {
    int units = 0;
    glfwGetWindowSize(window_.handle(), &units, nullptr);
    glfwGetFramebufferSize(window_.handle(), &window_size_.width, &window_size_.height);
    const auto panel = static_cast<int>(panel_width() * window_size_.width / std::max(units, 1));
    workspace_.size = {std::max(window_size_.width - panel, 1), std::max(window_size_.height, 1)};
  }

  /// The widgets run first, so that what they change is drawn in this same frame.
  void draw_frame() {
    measure_window();
    Interface::begin_frame();
    workspace_.frame_milliseconds = timer_.milliseconds();
    workspace_.attempt([&] { scene_.poll(); });
    const std::uint64_t shown_revision = scene_.numbers().revision;
    draw_panel(workspace_);
    draw_overlay(workspace_);
    save_dialog_.draw(workspace_);
    navigation_.update(workspace_, renderer_);
    handle_keys();
    if (!ImGui::IsAnyItemActive()) workspace_.history.record();
    const bool whole_window = Interface::was_pressed(GLFW_KEY_F12, GLFW_MOD_SHIFT);
    const bool wants_screenshot = whole_window || Interface::was_pressed(GLFW_KEY_F12);

    timer_.time([&] { return renderer_.draw(workspace_.camera, workspace_.look, workspace_.size, true); });
    const auto [width, height] = workspace_.size;
    const int left = window_size_.width - width;
    glBlitNamedFramebuffer(renderer_.framebuffer(), 0, 0, 0, width, height, left, 0, left + width, height,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    Interface::end_frame();
    if (wants_screenshot) workspace_.attempt([&] { save_screenshot(whole_window); });
    glfwSwapBuffers(window_.handle());

    const bool is_busy = shown_revision != scene_.revision() || timer_.is_pending() || Interface::has_input() ||
                         save_dialog_.is_writing() || scene_.stack().progress() || workspace_.destination;
    frames_left_ = is_busy ? settling_frames : std::max(frames_left_ - 1, 0);
    ui_report::note("picture", {panel_width(), 0}, ImGui::GetIO().DisplaySize);
    ui_report::finish_frame(frames_left_ == 0, Interface::has_input());
  }

  /// Sleeps until there is input, or something on screen is due to change.
  void wait_for_cause() {
    if (frames_left_ > 0) {
      last_activity_ = glfwGetTime();
      // Work in the background should have the cores, not a window that only shows its progress.
      scene_.stack().progress() ? glfwWaitEventsTimeout(0.05) : glfwPollEvents();
      return;
    }
    const Notice& notice = workspace_.notice;
    const bool is_fading = !notice.text.empty() && !notice.is_problem;
    if (is_fading || ImGui::GetIO().WantTextInput || glfwGetTime() - last_activity_ < tooltip_seconds) {
      glfwWaitEventsTimeout(0.2);
    } else {
      glfwWaitEvents();
    }
  }

  void handle_keys() {
    if (Interface::was_pressed(GLFW_KEY_Q, GLFW_MOD_CONTROL)) glfwSetWindowShouldClose(window_.handle(), GLFW_TRUE);
    if (ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) return;
    if (Interface::was_pressed(GLFW_KEY_F)) workspace_.fit();
    if (Interface::was_pressed(GLFW_KEY_S, GLFW_MOD_CONTROL)) workspace_.wants_to_save = Saved::points;
    if (Interface::was_pressed(GLFW_KEY_Z, GLFW_MOD_CONTROL)) workspace_.attempt([&] { workspace_.history.undo(); });
    if (Interface::was_pressed(GLFW_KEY_Z, GLFW_MOD_CONTROL | GLFW_MOD_SHIFT) ||
        Interface::was_pressed(GLFW_KEY_Y, GLFW_MOD_CONTROL)) {
      workspace_.attempt([&] { workspace_.history.redo(); });
    }
  }

  void save_screenshot(bool whole_window) {
    const std::filesystem::path file = unused_screenshot_name();
    write_png(whole_window ? read_framebuffer(window_size_) : renderer_.read(), file);
    workspace_.notice = {"Saved " + file.string()};
  }

  gl::Window window_{"cloudsieve"};
  Interface interface_{window_};
  Engine engine_;
  Scene scene_;
  Renderer renderer_{scene_};
  Workspace workspace_;
  SaveDialog save_dialog_;
  Navigation navigation_;
  FrameTimer timer_;
  Size window_size_;
  int frames_left_ = settling_frames;
  double last_activity_ = 0;
};

}  // namespace

void run_viewer(Source source, const ViewerOptions& options) { Viewer(std::move(source), options).run(); }

}  // namespace cloudsieve
