#pragma once

#include <array>
#include <string>

#include "render/palette.hpp"
#include "viewer/tools/tracing.hpp"

namespace cloudsieve {

/// In dp: the strips left of a profile and beneath it, which have the axes' numbers.
inline constexpr ImVec2 axis_strips{60, 22};

struct AxisTitle {
  std::string name;
  std::string unit;  ///< As it follows a number.
};

/// A grid over the chart, the numbers beside it, and the titles, which read off the place `under_mouse`.
void draw_axes(const Chart& chart, const std::array<AxisTitle, 2>& titles, const Inks& inks,
               std::optional<glm::dvec2> under_mouse);

/// Words on a plate over the picture, whose point `pivot` is at `spot`.
void draw_tag(ImVec2 spot, ImVec2 pivot, const std::string& words, const Inks& inks);

}  // namespace cloudsieve
