#include "ui/desktop.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <sstream>
#include <thread>

#include "core/error.hpp"
#include "support/program.hpp"
#include "ui/x_client.hpp"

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

Desktop::Desktop(const std::string& arguments, Screen screen, const std::string& environment) {
  const auto [width, height] = screen.size;
  if (const char* display = std::getenv("CLOUDSIEVE_TEST_DISPLAY")) {
    display_ = display;
  } else {
    screen_.emplace(fmt::format("exec Xvfb -displayfd 3 -screen 0 {}x{}x24 -nolisten tcp -noreset 3>{} 2>/dev/null",
                                width, height, word(folder() / "display")));
    wait_for("Xvfb", [&] { return read_bytes(folder() / "display").ends_with('\n'); });
    display_ = ":" + first_line(read_bytes(folder() / "display"));
  }
  if (screen.dots_per_inch != Screen{}.dots_per_inch) set_dots_per_inch(display_, screen.dots_per_inch);
  viewer_.emplace(
      fmt::format("cd {0} && exec env -u WAYLAND_DISPLAY XDG_SESSION_TYPE=x11 DISPLAY={1} HOME={0} "
                  "XDG_STATE_HOME={0} XDG_CACHE_HOME={0} CLOUDSIEVE_UI_REPORT=report.json {2} {3} {4} 2>errors",
                  word(folder()), display_, environment, program(), arguments));
  wait_until_idle();
  window_ =
      first_line(run_shell(fmt::format("DISPLAY={} xdotool search --onlyvisible --class cloudsieve", display_)).out);
  // No window manager is there to give it the keyboard.
  xdotool(fmt::format("windowmove {0} 0 0 windowsize {0} {1} {2} windowfocus --sync {0}", window_, width, height));
  watch("the window's new size", [&] { return spot("status", 1, 1).x == width && spot("status", 1, 1).y == height; });
  // It starts open on a wide screen.
  if (text("Look") == "on") click("Look");
  move(spot("status", 0.6));
}

Spot Desktop::spot(const std::string& widget, double across, double down) const {
  if (!shows(widget)) throw Error(R"(the window shows no "{}")", widget);
  const std::array<double, 4> box = report_["widgets"].at(widget)["box"];
  return {static_cast<int>(std::lerp(box[0], box[2], across)), static_cast<int>(std::lerp(box[1], box[3], down))};
}

void Desktop::xdotool(const std::string& input) const {
  const Outcome outcome = run_shell(fmt::format("DISPLAY={} xdotool {}", display_, input));
  if (outcome.status != 0) throw Error("xdotool {}: {}", input, outcome.error);
}

Camera Desktop::camera() const {
  Camera camera;
  int up = 0;
  std::istringstream(text("picture")) >> camera.target.x >> camera.target.y >> camera.target.z >> camera.distance >>
      camera.heading >> camera.tilt >> camera.perspective >> up;
  camera.up_axis = static_cast<Up>(up);
  return camera;
}

Spot Desktop::spot_of(glm::dvec3 point) const {
  const Spot min = spot("picture", 0, 0);
  const Spot max = spot("picture", 1, 1);
  const glm::dvec2 pixel = camera().project({max.x - min.x, max.y - min.y}, point).value();
  return {min.x + static_cast<int>(std::floor(pixel.x)), max.y - 1 - static_cast<int>(std::floor(pixel.y))};
}

bool Desktop::read_report() {
  if (viewer_->status())
    throw Error("the viewer ended with status {}: {}", *viewer_->status(), read_bytes(folder() / "errors"));
  const auto report = nlohmann::json::parse(read_bytes(folder() / "report.json"), nullptr, false);
  if (!report.is_discarded()) report_ = report;
  return !report.is_discarded();
}

int Desktop::frames_drawn() {
  read_report();
  return report_["frame"];
}

void Desktop::watch(const std::string& what, const std::function<bool()>& holds) {
  wait_for(what, [&] { return read_report() && holds(); });
}

void Desktop::wait_until_idle() {
  // Only frames that saw input count, so a late tooltip frame cannot pass for the answer.
  watch("the viewer to answer", [&] { return report_["idle"].get<bool>() && report_["last_input_frame"] > answered_; });
  answered_ = report_["last_input_frame"];
}

Image Desktop::screenshot(bool whole_window) {
  send(whole_window ? "key shift+F12" : "key F12");
  const auto file = folder() / "cloudsieve-001.png";
  Image image = read_png(file);
  std::filesystem::remove(file);
  return image;
}

void Desktop::send(const std::string& input) {
  xdotool(input);
  wait_until_idle();
}

void Desktop::move(Spot to) {
  // By way of the next pixel, since a move to where the mouse already is would send nothing.
  send(fmt::format("mousemove --window {0} {1} {3} mousemove --window {0} {2} {3}", window_, to.x + 1, to.x, to.y));
}

void Desktop::scroll_to(const std::string& widget) {
  if (!widget.starts_with("step ") && !widget.starts_with("class ") && widget != "View side-on") return;
  while (spot(widget).y < spot("steps", 0, 0).y || spot(widget).y > spot("steps", 0, 1).y) {
    const bool is_above = spot(widget).y < spot("steps").y;
    const int before = spot(widget).y;
    move(spot("steps", 0.01));
    send(is_above ? "click 4" : "click 5");
    if (spot(widget).y == before) throw Error(R"(the steps do not scroll to "{}")", widget);
  }
}

void Desktop::click(const std::string& widget) {
  scroll_to(widget);
  click(spot(widget));
}

void Desktop::click(Spot spot, int times) {
  move(spot);
  send(fmt::format("click --repeat {} --delay 0 1", times));
}

void Desktop::click_without_waiting(const std::string& widget) {
  xdotool(fmt::format("mousemove --window {} {} {} click 1", window_, spot(widget).x, spot(widget).y));
}

void Desktop::drop(const std::vector<std::filesystem::path>& files) {
  drop_files(display_, std::stoul(window_), files);
  wait_until_idle();
}

std::filesystem::path Desktop::save(const std::string& row, const std::string& name) {
  click("Save");
  click("choose " + row);
  // The name is selected, so typing replaces it.
  send("type --delay 1 -- " + word("~/" + name));
  click("Save file");
  return folder() / name;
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
  if (!text.empty()) send("type --delay 1 -- " + word(text));
  send("key Return");
}

int Desktop::quit() {
  xdotool("key ctrl+q");
  return wait_for_exit();
}

int Desktop::wait_for_exit() {
  wait_for("the viewer to quit", [&] { return viewer_->status().has_value(); });
  return *viewer_->status();
}

}  // namespace cloudsieve
