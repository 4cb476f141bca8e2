#pragma once

#include <imgui.h>

#include <cstdint>

namespace cloudsieve {

// clang-format off
enum class Icon : std::uint8_t {
  open, save, undo, redo, inspect, distance, angle, crop, box, slab, lasso, look, help, play, pause, previous, next,
  close, more, plus, folder, file, up, down, copy, tick, tag, zoom_in, zoom_out,
  profile, above, below, back, anticlockwise, clockwise, fit, tints, flip,
  volume, bin, align,
};
// clang-format on

/// `size` is its width and height.
void draw_icon(Icon icon, ImVec2 centre, float size, ImU32 colour);

}  // namespace cloudsieve
