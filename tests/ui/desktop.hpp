#pragma once

#include <sys/types.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "render/image.hpp"
#include "support/files.hpp"

namespace cloudsieve {

/// A shell command in the background, which is killed at the end of its scope.
class Process {
 public:
  explicit Process(const std::string& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Its exit status, once it has ended.
  std::optional<int> status();

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// The window fills it.
struct Screen {
  Size size{1280, 900};
  int dots_per_inch = 96;
};

struct Spot {
  int x;
  int y;
};

/// The real viewer on a virtual screen ($CLOUDSIEVE_TEST_DISPLAY, or an Xvfb of its own), driven with xdotool. Widgets
/// are found by the names in the viewer's report. Each action returns once the viewer has answered it and is idle.
class Desktop {
 public:
  explicit Desktop(const std::string& arguments, Screen screen = {}, const std::string& environment = "");

  /// The viewer's working folder.
  [[nodiscard]] const std::filesystem::path& folder() const { return scratch_.path(); }
  [[nodiscard]] bool shows(const std::string& widget) const { return report_["widgets"].contains(widget); }
  [[nodiscard]] std::string text(const std::string& widget) const { return report_["widgets"].at(widget)["text"]; }
  /// So far across and down a widget.
  [[nodiscard]] Spot spot(const std::string& widget, double across = 0.5, double down = 0.5) const;
  [[nodiscard]] const nlohmann::json& widgets() const { return report_["widgets"]; }
  [[nodiscard]] Camera camera() const;
  /// Where the picture shows a place in the cloud.
  [[nodiscard]] Spot spot_of(glm::dvec3 point) const;
  [[nodiscard]] int frames_drawn();
  /// Of the points alone, or of the whole window.
  Image screenshot(bool whole_window = false);

  void move(Spot to);
  /// Any xdotool command.
  void send(const std::string& input);
  /// A widget among the steps is scrolled to first.
  void click(const std::string& widget);
  void click(Spot spot, int times = 1);
  /// For a click after which the viewer stays busy, or ends.
  void click_without_waiting(const std::string& widget);
  /// Looks at the report until `holds` does, however busy the viewer is.
  void watch(const std::string& what, const std::function<bool()>& holds);
  void wait_until_idle();
  /// Drops files on the window, as a file manager does.
  void drop(const std::vector<std::filesystem::path>& files);
  /// Save, its menu's row, a name in the working folder, and Enter. Returns the file.
  std::filesystem::path save(const std::string& row, const std::string& name);
  void drag(Spot from, Spot to, int button = 1);
  /// Replaces a box's text, and presses Enter.
  void type(const std::string& widget, const std::string& text);
  /// Presses Ctrl+Q and returns the exit status.
  int quit();
  int wait_for_exit();

 private:
  void xdotool(const std::string& input) const;
  bool read_report();
  void scroll_to(const std::string& widget);

  ScratchDir scratch_;
  std::optional<Process> screen_;
  std::optional<Process> viewer_;
  std::string display_;
  std::string window_;
  nlohmann::json report_{{"frame", 0}};
  int answered_ = 0;  ///< The frame of the last input that the viewer was idle after.
};

}  // namespace cloudsieve
