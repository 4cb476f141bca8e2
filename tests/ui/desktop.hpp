#pragma once

#include <sys/types.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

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

struct Spot {
  int x;
  int y;
};

/// The real viewer on a virtual screen ($CLOUDSIEVE_TEST_DISPLAY, or an Xvfb of its own), driven with xdotool. Widgets
/// are found by the names in the viewer's report. Each action returns once the viewer has answered it and is idle.
class Desktop {
 public:
  explicit Desktop(const std::string& arguments);

  /// The viewer's working folder.
  [[nodiscard]] const std::filesystem::path& folder() const { return scratch_.path(); }
  [[nodiscard]] bool shows(const std::string& widget) const { return report_["widgets"].contains(widget); }
  [[nodiscard]] std::string text(const std::string& widget) const { return report_["widgets"].at(widget)["text"]; }
  /// So far across and down a widget.
  [[nodiscard]] Spot spot(const std::string& widget, double across = 0.5, double down = 0.5) const;

  void move(Spot to);
  /// Any xdotool command.
  void send(const std::string& input);
  void click(const std::string& widget);
  void drag(Spot from, Spot to, int button = 1);
  /// Replaces a box's text, and presses Enter.
  void type(const std::string& widget, const std::string& text);
  /// Presses Ctrl+Q and returns the exit status.
  int quit();

 private:
  void xdotool(const std::string& input) const;
  void wait_until_idle();

  ScratchDir scratch_;
  std::optional<Process> screen_;
  std::optional<Process> viewer_;
  std::string display_;
  std::string window_;
  nlohmann::json report_{{"frame", 0}};
};

}  // namespace cloudsieve
