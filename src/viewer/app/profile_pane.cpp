#include "viewer/app/profile_pane.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "core/crs/units.hpp"
#include "pipeline/value_text.hpp"
#include "viewer/app/interface.hpp"
#include "viewer/app/picture_pane.hpp"
#include "viewer/panels/profile_axes.hpp"
#include "viewer/panels/profile_bar.hpp"
#include "viewer/tools/pointer.hpp"
#include "viewer/tools/section_steps.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr double zoom_per_notch = 0.8;
constexpr std::array share_limits{0.25F, 0.85F};
/// In dp: what the tools' plate covers, and a point.
constexpr float headroom = 44;
constexpr float dot_size = 3;
constexpr double metres_per_radian = 6.371e6;

/// How much longer the unit of z is than that of x and y.
double unit_ratio(const CoordinateSystem& crs) {
  const auto& across = crs.horizontal_unit();
  const auto& up = height_unit(crs);
  return across && up ? up->size / (across->size * (across->is_angle ? metres_per_radian : 1)) : 1;
}

std::array<AxisTitle, 2> titles_for(const Section& section, const Layer& layer, Up up) {
  const auto title = [&](int axis, const char* name) {
    const glm::dvec3 way = section_axes(up)[axis];
    const int own = way.x != 0 ? 0 : way.y != 0 ? 1 : 2;
    return AxisTitle{section.level ? fmt::format("{}{}", way[own] < 0 ? "-" : "", "xyz"[own]) : name,
                     unit_of(layer, own)};
  };
  return {title(0, "Chainage"), title(section.level ? 1 : 2, "Elevation")};
}

bool reads_points(Tool tool) { return tool == Tool::inspect || tool == Tool::distance || tool == Tool::angle; }

void ring(ImVec2 at) {
  ImGui::GetBackgroundDrawList()->AddCircle(at, dp(7), IM_COL32(0, 0, 0, 170), 0, dp(4));
  ImGui::GetBackgroundDrawList()->AddCircle(at, dp(7), colours::text, 0, dp(2));
}

}  // namespace

Profile* ProfilePane::profile() const {
  std::optional<Profile>& profile = workspace_.document.profile;
  return profile && !workspace_.document.layers.empty() && !workspace_.opener.preview() ? &*profile : nullptr;
}

bool ProfilePane::is_under_mouse() const {
  return profile() != nullptr && !ImGui::GetIO().WantCaptureMouse && view_.viewport.holds(ImGui::GetMousePos());
}

Bounds ProfilePane::upright(const Bounds& bounds) const {
  const glm::dvec3 first = vector_of(bounds.min) * section_axes(up());
  const glm::dvec3 second = vector_of(bounds.max) * section_axes(up());
  const glm::dvec3 low = glm::min(first, second);
  const glm::dvec3 high = glm::max(first, second);
  return {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
}

Viewport ProfilePane::split(const Viewport& whole) {
  whole_ = whole;
  if (profile() == nullptr) return whole;
  const auto pixels = [&](float length) { return static_cast<int>(std::round(length) * whole.density); };
  const int height = pixels(share_ * (whole.max().y - whole.min().y));
  Viewport rest = whole;
  rest.size.height = std::max(whole.size.height - height, 1);
  rest.lower_left.y += height;
  const glm::ivec2 strips(pixels(dp(axis_strips.x)), pixels(dp(axis_strips.y)));
  view_.viewport = {
      {whole.corner.x + std::round(dp(axis_strips.x)), rest.max().y + profile_bar_height()},
      whole.density,
      {std::max(whole.size.width - strips.x, 1), std::max(height - strips.y - pixels(profile_bar_height()), 1)},
      whole.lower_left + strips};
  return rest;
}

void ProfilePane::open(Section section) {
  std::optional<Profile>& profile = workspace_.document.profile;
  // A level section still needs a line to stand up on.
  if (section.length() == 0) {
    const Bounds bounds = upright(framed_bounds(workspace_.document.layers));
    const double middle = (bounds.min[1] + bounds.max[1]) / 2;
    section.from = {bounds.min[0], middle};
    section.to = {bounds.max[0] + section.thickness, middle};
  }
  profile = {section, profile ? profile->exaggeration : 1};
  drawn_.reset();
}

bool ProfilePane::move_section(const Renderer& main_renderer) {
  Focus& focus = workspace_.focus;
  CameraRig& rig = workspace_.rig;
  if (const auto wanted = std::exchange(focus.section, std::nullopt)) open(*wanted);
  const bool lacks_section = focus.tool == Tool::classify && profile() == nullptr;
  if (lacks_section) focus.tool = last_tool_ == Tool::classify ? Tool::inspect : Tool::section;
  if (const Tool before = std::exchange(last_tool_, focus.tool); focus.tool == Tool::section && before != focus.tool) {
    tool_after_ = lacks_section || before == Tool::classify ? Tool::classify : Tool::inspect;
    rig.look_down();
    // The last picture is of another view, and cannot be picked from.
    return true;
  }
  if (focus.tool != Tool::section) {
    handles_.stop_laying_out();
    if (profile() == nullptr) return false;
    const bool was_dragging = handles_.is_dragging();
    const bool can_grab = focus.tool == Tool::inspect || focus.tool == Tool::classify;
    const double length = profile()->section.length();
    const bool has_button = handles_.update(profile()->section, extent_, rig, can_grab);
    if (!was_dragging) return has_button;
    drawn_ = profile()->section;
    view_.centre.x *= drawn_->length() / length;
    view_.span *= drawn_->length() / length;
    if (!handles_.is_dragging()) follow_ = Follow::everything;
    return has_button;
  }
  if (const auto ends = handles_.lay_out(rig, main_renderer)) {
    const auto& [from, to] = *ends;
    const double deep_enough =
        std::max(glm::distance(from, to) / 40, 5 * workspace_.current().pipeline->footprint().spacing);
    const double thickness = rounded_to(round_step(deep_enough), deep_enough / 100);
    open({{from.x, from.y}, {to.x, to.y}, profile() != nullptr ? profile()->section.thickness : thickness});
    focus.tool = tool_after_;
  }
  return true;
}

void ProfilePane::navigate(bool has_left_button) {
  const ImGuiIO& io = ImGui::GetIO();
  const Chart chart = view_.chart();
  if (is_panning_ && !may_be_click_ && ImGui::IsMousePosValid()) {
    view_.centre -= chart.place_at(io.MousePos) -
                    chart.place_at({io.MousePos.x - io.MouseDelta.x, io.MousePos.y - io.MouseDelta.y});
  }
  if (!ImGui::IsAnyMouseDown()) is_panning_ = false;
  if (!is_under_mouse()) return;
  is_panning_ |= (has_left_button && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) ||
                 ImGui::IsMouseClicked(ImGuiMouseButton_Right) || ImGui::IsMouseClicked(ImGuiMouseButton_Middle);
  if (io.MouseWheel != 0) view_.zoom(chart.place_at(io.MousePos), std::pow(zoom_per_notch, io.MouseWheel));
}

void ProfilePane::move_pointer(Pointer& pointer) {
  const LayerEditor editor = workspace_.editor();
  const bool classifies = editor.focus.tool == Tool::classify;
  if (!classifies) strokes_.put_down();
  if (profile() == nullptr || !renderer_) return;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) may_be_click_ = is_under_mouse() && reads_points(editor.focus.tool);
  if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, dp(click_slack))) may_be_click_ = false;
  if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && std::exchange(may_be_click_, false)) {
    // Only a picture of the layers as they are can be picked from.
    render(*profile());
    pointer.click(editor, workspace_.document.measurements, view_.viewport, *renderer_);
  }
  pending_ = pointer.pending();
  navigate(!classifies);
  if (classifies) strokes_.update(editor, profile()->section, view_.chart(), is_under_mouse());
}

void ProfilePane::handle_keys(Profile& profile) {
  if (ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) return;
  handle_section_keys(profile.section);
  handle_stroke_keys(strokes_, workspace_.editor());
  if (Interface::was_pressed(GLFW_KEY_F)) follow_ = Follow::everything;
}

void ProfilePane::draw_controls() {
  if (profile() == nullptr) return;
  Profile& shown = *profile();
  const Section before = shown.section;
  const float width = whole_.max().x - whole_.min().x;
  ImGui::BeginDisabled(!workspace_.is_ready());
  const double height = std::clamp(view_.centre.y, extent_.min[2], extent_.max[2]);
  const ProfileRequests requests = draw_profile_bar(shown, {whole_.corner.x, workspace_.rig.viewport.max().y}, width,
                                                    height, {whole_extent_.min[2], whole_extent_.max[2]});
  draw_stroke_tools(strokes_, workspace_.editor(), view_.viewport);
  ImGui::EndDisabled();
  if (!workspace_.is_ready()) return;
  handle_keys(shown);

  if (shown.section != before && drawn_ == before) {
    drawn_ = shown.section;
    follow_ = std::max(follow_, Follow::heights);
    strokes_.put_down();
  }
  if (requests.fit) follow_ = Follow::everything;
  if (requests.top) {
    const float share = (whole_.max().y - *requests.top) / (whole_.max().y - whole_.min().y);
    share_ = std::clamp(share, share_limits[0], share_limits[1]);
  }
  if (requests.keep) keep_only(workspace_.editor(), shown.section);
  if (requests.close) workspace_.document.profile.reset();
}

/// It waits for the device, and so not while a slider is dragged.
void ProfilePane::follow_section(const Section& section, Renderer& renderer) {
  if (std::exchange(drawn_, section) != section) follow_ = Follow::everything;
  // A step or a layer may bring points into a section that had none.
  if (is_empty_) follow_ = std::max(follow_, Follow::heights);
  if (follow_ == Follow::nothing || (follow_ == Follow::heights && ImGui::IsMouseDragging(ImGuiMouseButton_Left)))
    return;
  const bool fits = std::exchange(follow_, Follow::nothing) == Follow::everything;
  const std::optional<Bounds> bounds = renderer.slice_bounds();
  is_empty_ = !bounds;
  whole_extent_ = upright(framed_bounds(workspace_.document.layers));
  extent_ = bounds ? upright(*bounds) : whole_extent_;
  const double covered = dp(headroom) * view_.viewport.density;
  if (fits && section.level) {
    view_.fit(vector_of(extent_.min), vector_of(extent_.max), covered);
  } else if (fits) {
    view_.fit({0, extent_.min[2]}, {section.length(), extent_.max[2]}, covered);
  } else if (bounds && !section.level) {
    view_.keep_in_sight(extent_.min[2], extent_.max[2], covered);
  }
}

void ProfilePane::render(const Profile& profile) {
  const Document& document = workspace_.document;
  Renderer& renderer = renderer_ ? *renderer_ : renderer_.emplace(*workspace_.loader.engine()->device);
  const double ratio = up() == Up::z ? unit_ratio(workspace_.current().pipeline->crs()) : 1;
  const double stretch = profile.section.level ? 1 : profile.exaggeration * ratio;
  if (std::exchange(view_.stretch, stretch) != stretch && !profile.section.level)
    view_.keep_in_sight(extent_.min[2], extent_.max[2], dp(headroom) * view_.viewport.density);
  const double dot = dp(dot_size) * view_.viewport.density * document.look.point_scale;
  renderer.show(document.layers);
  renderer.slice({profile.section, up(), stretch, std::max(static_cast<int>(std::round(dot)), 1)});
  follow_section(profile.section, renderer);
  // Unlit, so that a class is its own colour.
  const Look look{.box = false, .eye_dome = 0, .background = document.look.background};
  renderer.draw(view_.camera(profile.section, up()), look, view_.viewport.size);
}

void ProfilePane::draw() {
  if (profile() == nullptr) {
    renderer_.reset();
    drawn_.reset();
  } else {
    try {
      render(*profile());
    } catch (...) {
      workspace_.document.profile.reset();
      throw;
    }
  }
  show();
}

void ProfilePane::show() const {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const CameraRig& rig = workspace_.rig;
  const Profile* shown = renderer_ && drawn_ ? profile() : nullptr;
  const Chart chart = view_.chart();
  const auto under_mouse = is_under_mouse() ? std::optional(chart.place_at(ImGui::GetMousePos())) : std::nullopt;
  canvas.PushClipRect(rig.viewport.min(), rig.viewport.max());
  if (shown != nullptr)
    handles_.draw(shown->section, extent_, rig, under_mouse ? std::optional(under_mouse->x) : std::nullopt);
  handles_.draw(rig);
  canvas.PopClipRect();
  if (shown == nullptr || !renderer_) return;

  show_picture(*renderer_, view_.viewport);
  const Inks& inks = inks_for(workspace_.document.look.background);
  draw_axes(chart, titles_for(shown->section, workspace_.current(), up()), inks, under_mouse);
  if (is_empty_ && !ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    const ImVec2 middle = chart.spot_of(view_.centre);
    draw_tag(middle, {0.5F, 0.5F}, "No points in the section", inks);
    ui_report::note("empty section", middle, middle);
  }
  canvas.PushClipRect(view_.viewport.min(), view_.viewport.max());
  draw_marks(*shown);
  strokes_.draw(chart);
  canvas.PopClipRect();
  const auto& [from, to, thickness, level] = shown->section;
  ui_report::note("section", {}, {}, fmt::format("{} {} {} {} {}", from[0], from[1], to[0], to[1], thickness));
  ui_report::note("profile", view_.viewport.min(), view_.viewport.max(),
                  fmt::format("{} {} {} {}", chart.origin.x, chart.origin.y, chart.pixel.x, chart.pixel.y));
}

/// The inspected point, and the measurements that lie in the section.
void ProfilePane::draw_marks(const Profile& profile) const {
  const Document& document = workspace_.document;
  const auto place_of = [&](const MeasuredPoint& point) { return place_in(profile.section, up(), point.position); };
  const auto spot_of = [&](const MeasuredPoint& point) { return view_.chart().spot_of(place_of(point)); };
  const auto is_in = [&](const MeasuredPoint& point) {
    return std::abs(place_of(point).z) <= profile.section.thickness / 2;
  };
  if (const auto& inspected = workspace_.focus.inspected; inspected && is_in(inspected->place))
    ring(spot_of(inspected->place));
  for (const MeasuredPoint& point : pending_) {
    if (is_in(point)) ring(spot_of(point));
  }
  const Inks& inks = inks_for(document.look.background);
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  for (const Measurement& points : document.measurements) {
    if (!is_shown(points, document.layers) || !std::ranges::all_of(points, is_in)) continue;
    for (const MeasuredPoint& point : points) canvas.AddCircleFilled(spot_of(point), dp(3.5F), packed(inks.text));
    for (const MeasuredPoint& point : points) canvas.PathLineTo(spot_of(point));
    canvas.PathStroke(packed(inks.text), 0, dp(1.5F));
    const ImVec2 first = spot_of(points[points.size() - 2]);
    const ImVec2 second = spot_of(points[1]);
    draw_tag({(first.x + second.x) / 2 + dp(10), (first.y + second.y) / 2 - dp(4)}, {0, 1},
             readings_of(points, document.camera.zenith(), document.layers)[0].value, inks);
  }
}

std::string_view ProfilePane::hint() const {
  const Tool tool = workspace_.focus.tool;
  if (tool == Tool::section) return "Click the two ends of the section  ·  Right-drag to pan  ·  Esc to stop";
  if (tool == Tool::classify && strokes_.side == Stroke::Side::inside)
    return "In the profile, drag round the points, or click each corner  ·  Up and Down step the section  ·  Esc to "
           "stop";
  if (tool == Tool::classify)
    return "In the profile, drag a line, or click each corner and the last twice  ·  Up and Down step the section  ·  "
           "Esc to stop";
  if (tool != Tool::inspect || !is_under_mouse()) return "";
  return "Drag to pan  ·  Scroll to zoom  ·  Up and Down step the section  ·  Comma and full stop turn it  ·  Click to "
         "read a point";
}

}  // namespace cloudsieve
