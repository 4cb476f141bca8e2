#include "viewer/widgets/icons.hpp"

#include <map>
#include <vector>

namespace cloudsieve {
namespace {

/// On a grid of 16, as x and y in turn. One point is a dot, and a point with a radius is a ring.
using Stroke = std::vector<float>;

// clang-format off
const std::map<Icon, std::vector<Stroke>> drawings{
    {Icon::open, {{2, 13, 2, 3, 6, 3, 7.5, 5, 13, 5, 13, 7.5}, {2, 13, 4.5, 7.5, 15, 7.5, 12.5, 13, 2, 13}}},
    {Icon::save, {{8, 2, 8, 10}, {4.8, 7, 8, 10.2, 11.2, 7}, {2.5, 10.5, 2.5, 13.5, 13.5, 13.5, 13.5, 10.5}}},
    {Icon::undo, {{5.5, 3, 2.5, 6, 5.5, 9}, {2.5, 6, 10, 6, 12.3, 6.9, 13.5, 8.7, 13.5, 10.3, 12.3, 12.1, 10, 13, 6, 13}}},
    {Icon::redo, {{10.5, 3, 13.5, 6, 10.5, 9}, {13.5, 6, 6, 6, 3.7, 6.9, 2.5, 8.7, 2.5, 10.3, 3.7, 12.1, 6, 13, 10, 13}}},
    {Icon::inspect, {{8, 8, 4.6}, {8, 8}, {8, 1, 8, 3.4}, {8, 12.6, 8, 15}, {1, 8, 3.4, 8}, {12.6, 8, 15, 8}}},
    {Icon::distance, {{3, 13, 1.7}, {13, 3, 1.7}, {4.3, 11.7, 11.7, 4.3}}},
    {Icon::angle, {{10, 2.5, 2, 13, 14.5, 13}, {6, 7.8, 7.6, 9.3, 8.4, 11.1, 8.6, 13}}},
    {Icon::crop, {{4.5, 1, 4.5, 11.5, 15, 11.5}, {1, 4.5, 11.5, 4.5, 11.5, 15}}},
    {Icon::box, {{8, 1.5, 14, 4.7, 14, 11.3, 8, 14.5, 2, 11.3, 2, 4.7, 8, 1.5}, {2, 4.7, 8, 8, 14, 4.7}, {8, 8, 8, 14.5}}},
    {Icon::slab, {{5, 5, 11, 1.5, 11, 11, 5, 14.5, 5, 5}, {1, 8, 3, 8}, {8, 8, 15, 8}}},
    {Icon::lasso, {{5, 10.5, 2.4, 8.8, 1.7, 6.2, 3.6, 3.6, 7.5, 2.3, 12, 2.9, 14.3, 5.3, 13.6, 8.3, 10, 10.4, 5, 10.5},
                   {5, 10.5, 6, 12.5, 4, 14.5}}},
    {Icon::look, {{2, 4.5, 8.5, 4.5}, {10.5, 4.5, 2}, {12.5, 4.5, 14, 4.5}, {2, 11.5, 3.5, 11.5}, {5.5, 11.5, 2},
                  {7.5, 11.5, 14, 11.5}}},
    {Icon::help, {{8, 8, 6.7}, {5.9, 6.3, 6.5, 4.9, 8, 4.4, 9.5, 4.9, 10.1, 6.2, 9.4, 7.4, 8, 8.3, 8, 9.4}, {8, 11.6}}},
    {Icon::play, {{4.5, 2.5, 13, 8, 4.5, 13.5, 4.5, 2.5}}},
    {Icon::pause, {{5, 3, 5, 13}, {11, 3, 11, 13}}},
    {Icon::previous, {{10, 3.5, 5.5, 8, 10, 12.5}}},
    {Icon::next, {{6, 3.5, 10.5, 8, 6, 12.5}}},
    {Icon::close, {{4.5, 4.5, 11.5, 11.5}, {11.5, 4.5, 4.5, 11.5}}},
    {Icon::more, {{3.5, 8}, {8, 8}, {12.5, 8}}},
    {Icon::plus, {{8, 3, 8, 13}, {3, 8, 13, 8}}},
    {Icon::folder, {{2, 13, 2, 3, 6, 3, 7.5, 5, 14, 5, 14, 13, 2, 13}}},
    {Icon::file, {{3.5, 2, 9.5, 2, 12.5, 5, 12.5, 14, 3.5, 14, 3.5, 2}, {9.5, 2, 9.5, 5, 12.5, 5}}},
    {Icon::up, {{8, 13, 8, 3}, {3.8, 7.2, 8, 3, 12.2, 7.2}}},
    {Icon::down, {{4.5, 6.5, 8, 10, 11.5, 6.5}}},
    {Icon::copy, {{6, 6, 13.5, 6, 13.5, 13.5, 6, 13.5, 6, 6}, {3.8, 10, 2.5, 10, 2.5, 2.5, 10, 2.5, 10, 3.8}}},
    {Icon::tag, {{2.5, 2.5, 8, 2.5, 14, 8.5, 8.5, 14, 2.5, 8, 2.5, 2.5}, {5.6, 5.6}}},
    {Icon::zoom_in, {{7, 7, 4.5}, {10.5, 10.5, 14, 14}, {4.8, 7, 9.2, 7}, {7, 4.8, 7, 9.2}}},
    {Icon::zoom_out, {{7, 7, 4.5}, {10.5, 10.5, 14, 14}, {4.8, 7, 9.2, 7}}},
    {Icon::tick, {{3.5, 8.3, 6.7, 11.5, 12.5, 4.8}}},
};
// clang-format on

}  // namespace

void draw_icon(Icon icon, ImVec2 centre, float size, ImU32 colour) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float unit = size / 16;
  const float width = 1.4F * unit;
  for (const Stroke& stroke : drawings.at(icon)) {
    const auto at = [&](std::size_t i) {
      return ImVec2(centre.x + (stroke[i] - 8) * unit, centre.y + (stroke[i + 1] - 8) * unit);
    };
    if (stroke.size() == 2) {
      canvas.AddCircleFilled(at(0), 1.15F * unit, colour);
    } else if (stroke.size() == 3) {
      canvas.AddCircle(at(0), stroke[2] * unit + 0.5F, colour, 0, width);
    } else {
      const bool is_closed = stroke[0] == stroke[stroke.size() - 2] && stroke[1] == stroke.back();
      for (std::size_t i = is_closed ? 2 : 0; i < stroke.size(); i += 2) canvas.PathLineTo(at(i));
      canvas.PathStroke(colour, is_closed ? ImDrawFlags_Closed : 0, width);
    }
  }
}

}  // namespace cloudsieve
