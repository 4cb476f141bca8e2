#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gl/window.hpp"

namespace cloudsieve {

namespace colours {
inline constexpr ImU32 panel = IM_COL32(24, 27, 34, 255);
inline constexpr ImU32 bar = IM_COL32(18, 20, 26, 255);
inline constexpr ImU32 line = IM_COL32(42, 47, 60, 255);
inline constexpr ImU32 card = IM_COL32(33, 37, 47, 255);
inline constexpr ImU32 well = IM_COL32(19, 22, 28, 255);
inline constexpr ImU32 control = IM_COL32(46, 52, 66, 255);
inline constexpr ImU32 hover = IM_COL32(61, 69, 87, 255);
inline constexpr ImU32 text = IM_COL32(228, 232, 240, 255);
inline constexpr ImU32 quiet = IM_COL32(142, 151, 170, 255);
inline constexpr ImU32 kept = IM_COL32(86, 196, 190, 255);
inline constexpr ImU32 chosen = IM_COL32(35, 74, 80, 255);  ///< Behind what is switched on.
inline constexpr ImU32 dropped = IM_COL32(72, 80, 100, 255);
inline constexpr ImU32 accent = IM_COL32(255, 194, 71, 255);  ///< The box's amber.
inline constexpr ImU32 problem = IM_COL32(255, 122, 112, 255);
}  // namespace colours

constexpr ImU32 packed(std::array<std::uint8_t, 4> rgba) { return IM_COL32(rgba[0], rgba[1], rgba[2], 255); }

/// Dear ImGui on a window, in cloudsieve's theme.
class Interface {
 public:
  explicit Interface(const gl::Window& window);
  ~Interface();
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;

  /// Sizes the panels by the screen's own scale times `zoom`. Between frames.
  void set_zoom(float zoom);

  static void begin_frame();
  /// Draws into the bound framebuffer.
  static void end_frame();
  /// Runs `widgets`. If it throws, whatever it had begun or pushed is ended, so that the frame can go on.
  static void unwinding(const std::function<void()>& widgets);
  /// Whether this frame had any input, or some is still queued.
  static bool has_input();
  /// Whether a GLFW key went down with exactly these modifiers since the last frame. Dear ImGui's own test looks at the
  /// modifiers once a frame, and misses a chord that is shorter than a slow frame.
  static bool was_pressed(int key, int modifiers = 0);
  /// Whether the key in this place of a US keyboard has been down since the last frame, other than in a shortcut.
  static bool is_held(int key);
  /// The paths dropped on the window since the last call.
  static std::vector<std::string> take_dropped();

 private:
  GLFWwindow* window_;
  float scale_ = 0;
};

ImFont* bold_font();

/// A length given for a screen of ordinary density, in the window's units.
float dp(float length);

}  // namespace cloudsieve
