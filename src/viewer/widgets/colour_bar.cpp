#include "viewer/widgets/colour_bar.hpp"

#include <fmt/format.h>

#include "viewer/widgets/ui_report.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {

void colour_bar(std::string_view name, const Palette& palette, std::string_view low, std::string_view high) {
  constexpr std::size_t stride = 15;
  const ImVec2 min = ImGui::GetCursorScreenPos();
  const float width = room();
  const auto x = [&](std::size_t i) { return min.x + width * static_cast<float>(i) / 255; };
  for (std::size_t i = 0; i + stride < palette.size(); i += stride) {
    const ImU32 left = packed(palette[i]);
    const ImU32 right = packed(palette[i + stride]);
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor({x(i), min.y}, {x(i + stride), min.y + dp(8)}, left, right,
                                                        right, left);
  }
  ImGui::PushFont(nullptr, 13);
  text_at({min.x, min.y + dp(18)}, low, colours::quiet);
  text_at({min.x + width - width_of(high), min.y + dp(18)}, high, colours::quiet);
  ImGui::PopFont();
  ImGui::Dummy({width, dp(25)});
  ui_report::note(name, fmt::format("{} to {}", low, high));
}

}  // namespace cloudsieve
