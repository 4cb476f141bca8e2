#include "viewer/widgets/range_slider.hpp"

#include <algorithm>
#include <cmath>

#include "pipeline/histogram_zoom.hpp"
#include "pipeline/value_text.hpp"
#include "viewer/widgets/ui_report.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

/// The slider's horizontal axis.
struct Track {
  float left;
  float right;
  double low;
  double high;

  [[nodiscard]] float x_of(double value) const {
    const double along = high > low ? (0.5 * value - 0.5 * low) / (0.5 * high - 0.5 * low) : 0.5;
    return std::lerp(left, right, static_cast<float>(std::clamp(along, 0.0, 1.0)));
  }
  [[nodiscard]] double value_at(float x) const { return std::lerp(low, high, double{(x - left) / (right - left)}); }
};

/// What the mouse took hold of. Only one widget is active at a time.
struct Grip {
  std::array<bool, 2> holds;
  std::array<float, 2> offsets;  ///< From the mouse to each handle.
} grip;

void draw_histograms(const Numbers::OfStep& step, const Track& track, float top, float bottom, const RangeStyle& style,
                     bool is_zoomed) {
  const ScalarType type = step.field.encoding.type;
  const Binning binning(type, step.extent);
  const auto bin_width = static_cast<float>(binning.bin_fraction()) * (track.right - track.left);
  const std::uint32_t bins = binning.bin(step.extent.high) + 1;
  // The end bins of a zoomed one hold all that lies beyond them, which would dwarf the rest. So does a score's
  // last.
  const std::uint32_t skipped = is_zoomed && bins > 2 ? 1 : 0;
  const std::uint32_t peak = std::ranges::max(
      std::span(step.incoming).subspan(skipped, bins - skipped - (bins > histogram_bins / 4 ? 1 : skipped)));
  const auto rooted = [&](std::uint32_t count) { return std::pow(static_cast<float>(count), style.power); };
  const float unit = (bottom - top) / rooted(std::max(peak, 1U));
  for (const auto& [counts, colour] : {std::pair{&step.incoming, style.incoming}, {&step.surviving, style.surviving}}) {
    for (std::uint32_t bin = 0; bin < bins; ++bin) {
      if ((*counts)[bin] == 0) continue;
      const float middle = bins == 1 ? track.x_of(track.low)
                                     : track.left + (static_cast<float>(bin) + (is_float(type) ? 0.5F : 0)) * bin_width;
      const float half =
          bins == 1 ? dp(5) : std::clamp(bin_width > 4 ? 0.5F * bin_width - 1 : 0.5F * bin_width, 0.5F, dp(5));
      const float height = std::max(unit * rooted(std::min((*counts)[bin], peak)), dp(1));
      const bool is_mapped = style.colour_at && counts == &step.surviving;
      ImGui::GetWindowDrawList()->AddRectFilled({std::round(middle - half), std::round(bottom - height)},
                                                {std::round(middle + half), bottom},
                                                is_mapped ? style.colour_at(track.value_at(middle)) : colour);
    }
  }
}

void take_hold(std::array<float, 2> xs, std::array<bool, 2> movable, bool can_slide) {
  const float mouse = ImGui::GetMousePos().x;
  const std::array distances{std::abs(mouse - xs[0]), std::abs(mouse - xs[1])};
  const bool nearer_high = !movable[0] || (movable[1] && (distances[1] < distances[0] || mouse > xs[1]));
  const bool on_handle = distances[nearer_high ? 1 : 0] <= dp(8);
  if (can_slide && !on_handle && xs[0] < mouse && mouse < xs[1]) {
    grip = {{true, true}, {xs[0] - mouse, xs[1] - mouse}};
  } else {
    grip = {{!nearer_high, nearer_high}, {on_handle ? xs[0] - mouse : 0, on_handle ? xs[1] - mouse : 0}};
  }
}

void drag(const Encoding& encoding, const Track& track, Handles& handles) {
  float mouse = ImGui::GetMousePos().x;
  const bool both = grip.holds[0] && grip.holds[1];
  if (both) mouse = std::min(std::max(mouse, track.left - grip.offsets[0]), track.right - grip.offsets[1]);
  for (std::size_t side = 0; side < 2; ++side) {
    if (!grip.holds[side]) continue;
    const float x = mouse + grip.offsets[side];
    if (side == 0 ? x <= track.left : x >= track.right) {
      handles[side].reset();
      continue;
    }
    double value = track.value_at(std::clamp(x, track.left, track.right));
    if (!is_float(encoding.type))
      value = std::rint((value - encoding.offset) / encoding.scale) * encoding.scale + encoding.offset;
    value = static_cast<double>(parse_number(rounded_text(value, track.high - track.low)).value_or(value));
    if (const auto other = handles[1 - side]; other && !both)
      value = side == 0 ? std::min(value, *other) : std::max(value, *other);
    handles[side] = value;
  }
}

/// About the value under the mouse.
void zoom_by_wheel(const Numbers::OfStep& step, const Track& track, std::optional<KeyRange>& zoom) {
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.KeyCtrl || io.MouseWheel == 0 || (io.MouseWheel < 0 && !zoom)) return;
  const double pivot = track.value_at(std::clamp(io.MousePos.x, track.left, track.right));
  const double scale = std::pow(0.7, io.MouseWheel);
  const KeyRange keys = keys_passing(step.field.encoding, Side::low, std::lerp(pivot, track.low, scale))
                            .common(keys_passing(step.field.encoding, Side::high, std::lerp(pivot, track.high, scale)))
                            .common(finite_keys(step.field.encoding.type));
  if (keys.low < keys.high) zoom = keys;
}

/// In the histogram's upper right corner, each only while it would do something.
void magnifiers(const std::string& name, const Numbers::OfStep& step, ImVec2 corner, std::optional<KeyRange>& zoom) {
  const ImVec2 cursor = ImGui::GetCursorScreenPos();
  const auto magnifier = [&](Icon icon, const char* what, const char* tip) {
    corner.x -= dp(22);
    const ImVec2 min(corner.x, corner.y + dp(2));
    ImGui::GetWindowDrawList()->AddRectFilled(min, {min.x + dp(20), min.y + dp(20)}, colours::card, dp(6));
    ImGui::SetCursorScreenPos(min);
    const bool pressed = tool_button(icon, name + what, tip, {.side = 20});
    ImGui::SetCursorScreenPos(cursor);
    return pressed;
  };
  const std::optional<KeyRange> bulk = bulk_of(step.field.encoding, step);
  if (zoom && magnifier(Icon::zoom_out, " zoom out", "Show every value")) zoom.reset();
  if (bulk && magnifier(Icon::zoom_in, " zoom in", "Zoom past the strays. Ctrl and the wheel zoom anywhere"))
    zoom = bulk;
}

void draw_span(const std::string& name, const Encoding& encoding, const Track& track, ImVec2 corner) {
  const auto text = [&](double value) {
    return rounded_text(value, 10 * (track.high - track.low), grid_decimals(encoding));
  };
  const std::string span = fmt::format("{} to {}", text(track.low), text(track.high));
  ImGui::PushFont(nullptr, 12);
  const ImVec2 max(corner.x + width_of(span) + dp(10), corner.y + dp(17));
  ImGui::GetWindowDrawList()->AddRectFilled(corner, max, colours::well, dp(4));
  text_at({corner.x + dp(5), corner.y + dp(9)}, span, colours::quiet);
  ImGui::PopFont();
  ui_report::note(name + " span", corner, max, span);
}

}  // namespace

bool range_slider(const std::string& name, const Numbers::OfStep& step, Handles& handles, std::optional<KeyRange>& zoom,
                  const RangeStyle& style) {
  const std::array movable = style.movable;
  const bool is_zoomed = zoom.has_value();
  ImGui::SetNextItemAllowOverlap();
  ImGui::InvisibleButton(name.c_str(), {ImGui::GetContentRegionAvail().x, dp(60)});
  ui_report::note(name);
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float floor = max.y - dp(7);
  canvas.AddRectFilled(min, {max.x, floor}, colours::well, dp(4));
  if (step.extent.empty()) return false;

  const Encoding& encoding = step.field.encoding;
  const Track track{min.x + dp(7), max.x - dp(7), value_of(encoding, step.extent.low),
                    value_of(encoding, step.extent.high)};
  const auto places = [&] {
    return std::array{handles[0] ? track.x_of(*handles[0]) : track.left,
                      handles[1] ? track.x_of(*handles[1]) : track.right};
  };
  const Handles before = handles;
  if (ImGui::IsItemActivated()) take_hold(places(), movable, handles[0] && handles[1] && movable[0] && movable[1]);
  // A click that moves nothing must not turn "p95" into a number.
  const bool jumps = ImGui::IsItemActivated() && grip.offsets == std::array{0.0F, 0.0F};
  if (ImGui::IsItemActive() && (jumps || ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)))
    drag(encoding, track, handles);
  const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) zoom_by_wheel(step, track, zoom);

  draw_histograms(step, track, min.y + dp(6), floor, style, is_zoomed);
  if (is_zoomed) draw_span(name, encoding, track, min);
  const auto xs = places();
  canvas.AddRectFilled({xs[0], floor - dp(1)}, {xs[1], floor + dp(1)}, colours::accent);
  for (std::size_t side = 0; side < 2; ++side) {
    if (!movable[side]) continue;
    const float x = std::round(xs[side]);
    if (handles[side]) canvas.AddRectFilled({x - dp(1), min.y}, {x + dp(1), floor}, colours::accent);
    canvas.AddCircleFilled({x, floor}, dp(lit ? 7 : 6), colours::accent);
    canvas.AddCircleFilled({x, floor}, dp(2.5F), colours::card);
    ui_report::note(name + (side == 0 ? " low handle" : " high handle"), {x - 1, floor - 1}, {x + 1, floor + 1});
  }
  magnifiers(name, step, {max.x, min.y}, zoom);
  return handles != before;
}

}  // namespace cloudsieve
