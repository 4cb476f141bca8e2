#include "viewer/panels/profile_axes.hpp"

#include <fmt/format.h>

#include <cmath>

#include "pipeline/value_text.hpp"
#include "viewer/app/interface.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

/// In dp: the most from one mark to the next, across and up.
constexpr glm::dvec2 mark_gap{180, 80};
constexpr int max_marks = 200;
/// In dp. In a narrower chart the tools would cover a title at the top.
constexpr float roomy_width = 520;

ImU32 with_alpha(Rgba colour, std::uint8_t alpha) { return IM_COL32(colour[0], colour[1], colour[2], alpha); }

/// With the decimals that tell multiples of `step` apart.
std::string number_text(double value, double step) {
  return fmt::format("{:.{}f}", value + 0.0, std::clamp(-static_cast<int>(std::floor(std::log10(step))), 0, 15));
}

void draw_marks(const Chart& chart, int axis, const Inks& inks) {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const ImVec2 min = chart.viewport.min();
  const ImVec2 max = chart.viewport.max();
  const double step = round_step(dp(1) * mark_gap[axis] * chart.viewport.density * chart.pixel[axis]);
  if (!std::isnormal(step)) return;
  const double first = std::ceil(chart.origin[axis] / step);
  for (int i = 0; i < max_marks; ++i) {
    const double value = (first + i) * step;
    const float at = std::floor(chart.spot_of(glm::dvec2(value))[axis]);
    if (axis == 0 ? at >= max.x : at < min.y) return;
    const std::string words = number_text(value, step);
    const ImVec2 size = ImGui::CalcTextSize(words.c_str());
    const ImU32 faint = with_alpha(inks.quiet, 34);
    ImVec2 corner;
    if (axis == 0) {
      canvas.AddRectFilled({at, min.y}, {at + 1, max.y}, faint);
      canvas.AddRectFilled({at, max.y}, {at + 1, max.y + dp(4)}, colours::quiet);
      corner = {std::round(at - size.x / 2), max.y + dp(6)};
    } else {
      canvas.AddRectFilled({min.x, at}, {max.x, at + 1}, faint);
      canvas.AddRectFilled({min.x - dp(4), at}, {min.x, at + 1}, colours::quiet);
      corner = {std::round(min.x - dp(7) - size.x), std::round(at - size.y / 2)};
    }
    if (corner.x + size.x > max.x || corner.y < min.y) continue;
    canvas.AddText(corner, colours::quiet, words.c_str());
    ui_report::note(fmt::format("mark {} {}", axis == 0 ? "across" : "up", words), corner,
                    {corner.x + size.x, corner.y + size.y});
  }
}

}  // namespace

void draw_tag(ImVec2 spot, ImVec2 pivot, const std::string& words, const Inks& inks) {
  ImGui::PushFont(nullptr, 13);
  const ImVec2 inset(dp(7), dp(3));
  const ImVec2 letters = ImGui::CalcTextSize(words.c_str());
  const ImVec2 size(letters.x + 2 * inset.x, letters.y + 2 * inset.y);
  const ImVec2 min(std::round(spot.x - pivot.x * size.x), std::round(spot.y - pivot.y * size.y));
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  canvas.AddRectFilled(min, {min.x + size.x, min.y + size.y}, with_alpha(inks.plate, inks.plate[3]), dp(5));
  canvas.AddText({min.x + inset.x, min.y + inset.y}, packed(inks.text), words.c_str());
  ImGui::PopFont();
}

void draw_axes(const Chart& chart, const std::array<AxisTitle, 2>& titles, const Inks& inks,
               std::optional<glm::dvec2> under_mouse) {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const ImVec2 min = chart.viewport.min();
  const ImVec2 max = chart.viewport.max();
  const ImVec2 outer(min.x - std::ceil(dp(axis_strips.x)), max.y + std::ceil(dp(axis_strips.y)));
  canvas.AddRectFilled({outer.x, min.y}, {min.x, outer.y}, colours::bar);
  canvas.AddRectFilled({min.x, max.y}, {max.x, outer.y}, colours::bar);
  canvas.AddRectFilled({min.x - 1, min.y}, {min.x, max.y + 1}, colours::control);
  canvas.AddRectFilled({min.x, max.y}, {max.x, max.y + 1}, colours::control);
  ImGui::PushFont(nullptr, 12);
  for (const int axis : {0, 1}) draw_marks(chart, axis, inks);
  ImGui::PopFont();

  for (const int axis : {0, 1}) {
    const auto& [name, unit] = titles.at(axis);
    const std::string words =
        under_mouse ? fmt::format("{} {}{}", name, number_text((*under_mouse)[axis], chart.pixel[axis]), unit)
                    : fmt::format("{}{}{}", name, unit.empty() ? "" : ",", unit);
    const ImVec2 pivot(axis == 0 ? 1 : 0, axis == 0 || max.x - min.x < dp(roomy_width) ? 1 : 0);
    const ImVec2 spot(std::lerp(min.x + dp(6), max.x - dp(6), pivot.x),
                      std::lerp(min.y + dp(6), max.y - dp(6), pivot.y));
    draw_tag(spot, pivot, words, inks);
    ui_report::note(axis == 0 ? "title across" : "title up", spot, spot, words);
  }
}

}  // namespace cloudsieve
