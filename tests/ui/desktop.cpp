#include "ui/desktop.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "cloud/error.hpp"
#include "support/program.hpp"

namespace cloudsieve {
namespace {

void wait_for(const std::string& what, const std::function<bool()>& has_happened) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(90);
  while (!has_happened()) {
    if (std::chrono::steady_clock::now() > deadline) throw Error("gave up waiting for {}", what);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

Process::Process(const std::string& command) {
  const std::array<const char*, 4> words{"sh", "-c", command.c_str(), nullptr};
  if (posix_spawnp(&id_, "sh", nullptr, nullptr, const_cast<char* const*>(words.data()), environ) != 0) {
    throw Error("cannot start {}", command);
  }
}

Process::~Process() {
  if (status()) return;
  kill(id_, SIGTERM);
  waitpid(id_, nullptr, 0);
}

std::optional<int> Process::status() {
  int code = 0;
  if (!status_ && waitpid(id_, &code, WNOHANG) == id_) status_ = WIFEXITED(code) ? WEXITSTATUS(code) : -1;
  return status_;
}

Desktop::Desktop(const std::string& arguments) {
  if (const char* display = std::getenv("CLOUDSIEVE_TEST_DISPLAY")) {
    display_ = display;
  } else {
    screen_.emplace(fmt::format("exec Xvfb -displayfd 3 -screen 0 1280x900x24 -nolisten tcp -noreset 3>{} 2>/dev/null",
                                word(folder() / "display")));
    wait_for("Xvfb", [&] { return read_bytes(folder() / "display").ends_with('\n'); });
    display_ = ":" + first_line(read_bytes(folder() / "display"));
  }
  viewer_.emplace(fmt::format(
      "cd {} && exec env -u WAYLAND_DISPLAY XDG_SESSION_TYPE=x11 DISPLAY={} CLOUDSIEVE_UI_REPORT=report.json {} {}",
      word(folder()), display_, program(), arguments));
  wait_until_idle();
  window_ =
      first_line(run_shell(fmt::format("DISPLAY={} xdotool search --onlyvisible --class cloudsieve", display_)).out);
  // No window manager is there to give it the keyboard.
  xdotool("windowfocus --sync " + window_);
}

Spot Desktop::spot(const std::string& widget, double across, double down) const {
  const std::array<double, 4> box = report_["widgets"].at(widget)["box"];
  return {static_cast<int>(std::lerp(box[0], box[2], across)), static_cast<int>(std::lerp(box[1], box[3], down))};
}

void Desktop::xdotool(const std::string& input) const {
  const Outcome outcome = run_shell(fmt::format("DISPLAY={} xdotool {}", display_, input));
  if (outcome.status != 0) throw Error("xdotool {}: {}", input, outcome.error);
}

void Desktop::wait_until_idle() {
  // Only frames that saw input count, so a late tooltip frame cannot pass for the answer.
  const int last_input = report_.value("last_input_frame", 0);
  wait_for("the viewer to answer", [&] {
    if (viewer_->status()) throw Error("the viewer ended with status {}", *viewer_->status());
    const auto report = nlohmann::json::parse(read_bytes(folder() / "report.json"), nullptr, false);
    if (report.is_discarded()) return false;
    report_ = report;
    return report["idle"].get<bool>() && report["last_input_frame"] > last_input;
  });
}

void Desktop::send(const std::string& input) {
  xdotool(input);
  wait_until_idle();
}

void Desktop::move(Spot to) {
  // By way of the next pixel, since a move to where the mouse already is would send nothing.
  send(fmt::format("mousemove --window {0} {1} {3} mousemove --window {0} {2} {3}", window_, to.x + 1, to.x, to.y));
}

void Desktop::click(const std::string& widget) {
  move(spot(widget));
  send("click 1");
}

void Desktop::drag(Spot from, Spot to, int button) {
  move(from);
  send(fmt::format("mousedown {}", button));
  move(to);
  send(fmt::format("mouseup {}", button));
}

void Desktop::type(const std::string& widget, const std::string& text) {
  click(widget);
  for (const char* input : {"keydown ctrl", "key a", "keyup ctrl", "key BackSpace"}) send(input);
  if (!text.empty()) send("type -- " + word(text));
  send("key Return");
}

int Desktop::quit() {
  xdotool("key ctrl+q");
  wait_for("the viewer to quit", [&] { return viewer_->status().has_value(); });
  return *viewer_->status();
}

}  // namespace cloudsieve
