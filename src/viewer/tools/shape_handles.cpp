#include "viewer/tools/shape_handles.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "viewer/app/interface.hpp"
#include "viewer/tools/step_tools.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

using Handle = ShapeHandles::Handle;

constexpr float grab_radius = 11;
/// A direction closer than this to the line of sight, as a cosine, cannot be dragged along.
constexpr double end_on = 0.97;
constexpr std::array axis_colours{IM_COL32(238, 96, 96, 255), IM_COL32(112, 194, 96, 255), IM_COL32(92, 156, 250, 255)};
constexpr ImU32 shadow = IM_COL32(0, 0, 0, 150);

/// A later transform, or the layer's matrix, moves the points away from where the shape cut them.
std::optional<Shape> selected_shape(const LayerEditor& editor) {
  const std::vector<Step>& steps = editor.pipeline().steps();
  if (!editor.layer.visible || editor.layer.is_moved() || !editor.focus.step || *editor.focus.step >= steps.size())
    return std::nullopt;
  const auto moves = [](const Stage& stage) { return stage.plan().moves != identity; };
  const std::span onwards = std::span(editor.pipeline().stack().stages()).subspan(*editor.focus.step);
  const Step& step = steps[*editor.focus.step];
  if (!step.enabled || std::ranges::any_of(onwards, moves)) return std::nullopt;
  return shape_of(step, editor.rig.camera.zenith());
}

/// A slab has no ends, and is drawn as far as the cloud goes.
Shape outline_of(Shape shape, Pipeline& pipeline) {
  if (shape.kind != Shape::Kind::slab) return shape;
  const Bounds bounds = pipeline.footprint().bounds.value_or(Bounds{});
  for (const int axis : {0, 2}) {
    const auto [back, forth] = reach_along(bounds, shape.centre, shape.axes[axis]);
    shape.centre += 0.5 * (back + forth) * shape.axes[axis];
    shape.size[axis] = forth - back;
  }
  return shape;
}

std::vector<Handle> handles_of(const Shape& outline, const Camera& camera) {
  using enum Handle::Kind;
  const glm::dvec3 zenith = camera.zenith();
  const double steepness = std::abs(glm::dot(camera.forward(), zenith));
  std::vector<Handle> handles;
  if (outline.kind == Shape::Kind::slab) {
    handles = {{"slide", slide, outline.point({0, 0, 1}), outline.axes[1]},
               {"thickness", face, outline.point({-0.6, 1, 1}), outline.axes[1], 1}};
    if (steepness > 0.1 && std::abs(glm::dot(outline.axes[1], zenith)) < end_on)
      handles.push_back({"turn", turn, outline.point({0.6, 0, 1}), zenith});
  } else {
    handles.push_back({"move", move, outline.centre, steepness > 0.25 ? zenith : camera.forward()});
    for (int face_index = 0; face_index < 6; ++face_index) {
      const int axis = face_index / 2;
      glm::dvec3 within(0);
      within[axis] = face_index % 2 == 0 ? -1 : 1;
      handles.push_back({fmt::format("{}{}", "-+"[face_index % 2], "xyz"[axis]), face, outline.point(within),
                         outline.axes * within, axis});
    }
    if (outline.kind == Shape::Kind::box && steepness > 0.1)
      handles.push_back({"turn", turn, outline.point({1, -1, 1}), zenith});
  }
  std::erase_if(handles, [&](const Handle& handle) {
    return (handle.kind == face || handle.kind == slide) &&
           std::abs(glm::dot(handle.direction, camera.forward())) > end_on;
  });
  return handles;
}

/// Where the mouse's ray comes nearest to the handle's line, or meets its plane.
glm::dvec3 aimed_at(const Handle& handle, const Camera& camera, Size size, glm::dvec2 pixel) {
  const glm::dvec3 start = camera.unproject(size, pixel, 0);
  const glm::dvec3 ray = camera.perspective ? glm::normalize(start - camera.target + camera.distance * camera.forward())
                                            : camera.forward();
  const glm::dvec3 gap = handle.place - start;
  const double cosine = glm::dot(ray, handle.direction);
  if (handle.kind == Handle::Kind::move || handle.kind == Handle::Kind::turn)
    return start + ray * glm::dot(gap, handle.direction) / std::copysign(std::max(std::abs(cosine), 0.02), cosine);
  const double along =
      (cosine * glm::dot(gap, ray) - glm::dot(gap, handle.direction)) / std::max(1 - cosine * cosine, 1e-3);
  return handle.place + along * handle.direction;
}

/// Changes are rounded to `grain`, so that the step's numbers stay short.
Shape dragged(Shape shape, const Handle& handle, glm::dvec3 from, glm::dvec3 to, double grain) {
  const double along = grain * std::round(glm::dot(to - from, handle.direction) / grain);
  if (handle.kind == Handle::Kind::turn) {
    const auto level = [&](glm::dvec3 point) {
      return point - shape.centre - glm::dot(point - shape.centre, handle.direction) * handle.direction;
    };
    const double angle =
        std::atan2(glm::dot(glm::cross(level(from), level(to)), handle.direction), glm::dot(level(from), level(to)));
    shape.turn(handle.direction, std::round(glm::degrees(angle)));
  } else if (handle.kind != Handle::Kind::face) {
    shape.centre += grain * glm::round((to - from) / grain);
  } else if (shape.kind == Shape::Kind::slab) {
    shape.size.y = std::max(shape.size.y + 2 * along, grain);
  } else {
    const double growth = std::max(along, grain - shape.size[handle.axis]);
    shape.size[handle.axis] += growth;
    shape.centre += 0.05 * grain * glm::round(10 * growth * handle.direction / grain);
  }
  return shape;
}

void draw_outline(const Shape& outline, const LayerEditor& editor) {
  const Viewport& viewport = editor.rig.viewport;
  for (int edge = 0; edge < 12; ++edge) {
    const int axis = edge / 4;
    glm::dvec3 from(-1);
    from[(axis + 1) % 3] = (edge & 1) != 0 ? 1 : -1;
    from[(axis + 2) % 3] = (edge & 2) != 0 ? 1 : -1;
    glm::dvec3 to = from;
    to[axis] = 1;
    if (const auto ends = editor.rig.camera.project(viewport.size, outline.point(from), outline.point(to)))
      ImGui::GetBackgroundDrawList()->AddLine(viewport.place_of((*ends)[0]), viewport.place_of((*ends)[1]),
                                              colours::kept, dp(1.5F));
  }
}

void draw_knob(const Handle& handle, ImVec2 at, ImVec2 towards, bool is_lit) {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  const bool is_face = handle.kind == Handle::Kind::face;
  const float radius = dp(is_face ? 6 : 10) + (is_lit ? dp(1.5F) : 0);
  canvas.AddCircleFilled(at, radius + dp(1.5F), is_lit ? colours::text : shadow);
  canvas.AddCircleFilled(at, radius, is_face ? axis_colours[handle.axis] : colours::kept);
  const auto arrow = [&](ImVec2 way) {
    const auto point = [&](float along, float aside) {
      return ImVec2(at.x + dp(along * way.x - aside * way.y), at.y + dp(along * way.y + aside * way.x));
    };
    canvas.AddTriangleFilled(point(8, 0), point(3.5F, 3), point(3.5F, -3), colours::bar);
    canvas.AddTriangleFilled(point(-8, 0), point(-3.5F, -3), point(-3.5F, 3), colours::bar);
  };
  if (handle.kind == Handle::Kind::slide) arrow(towards);
  if (handle.kind == Handle::Kind::move) {
    arrow({1, 0});
    arrow({0, 1});
  }
  if (handle.kind == Handle::Kind::turn) {
    canvas.PathArcTo(at, dp(5), 0.6F, 5.2F);
    canvas.PathStroke(colours::bar, 0, dp(1.7F));
    canvas.AddTriangleFilled({at.x + dp(1.5F), at.y - dp(7.5F)}, {at.x + dp(6.5F), at.y - dp(2)},
                             {at.x + dp(0.5F), at.y - dp(1.5F)}, colours::bar);
  }
}

}  // namespace

Look look_for_editing(Look look, const LayerEditor& editor) {
  const auto shape = selected_shape(editor);
  const bool is_section = shape && shape->kind == Shape::Kind::slab &&
                          std::abs(glm::dot(shape->axes[1], editor.rig.camera.forward())) > end_on;
  if (!shape || editor.focus.tool != Tool::inspect) return look;
  look.ghost = look.ghost || !is_section;
  look.box = false;
  return look;
}

bool ShapeHandles::update(const LayerEditor& editor, bool can_grab) {
  const auto shape = selected_shape(editor);
  const Camera& camera = editor.rig.camera;
  const Viewport& viewport = editor.rig.viewport;
  const glm::dvec2 mouse = viewport.pixel_at(ImGui::GetMousePos());
  if (!shape || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) grip_.reset();
  if (grip_) {
    if (!ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) return true;
    const auto aim = [&](glm::dvec2 pixel) { return aimed_at(grip_->handle, camera, viewport.size, pixel); };
    const double depth = camera.distance + glm::dot(grip_->handle.place - camera.target, camera.forward());
    const Shape moved = dragged(grip_->shape, grip_->handle, aim(grip_->pixel), aim(mouse),
                                grain_for(camera.pixel_length(viewport.size, depth)));
    editor.edit_step(*editor.focus.step, [&](Step& step) { step = with_argument(step, moved.argument()); });
    return true;
  }
  hovered_.clear();
  if (!shape || !can_grab) return false;
  std::optional<Handle> nearest;
  double least = dp(grab_radius) * viewport.density;
  for (const Handle& handle : handles_of(outline_of(*shape, editor.pipeline()), camera)) {
    const auto pixel = camera.project(viewport.size, handle.place);
    if (!pixel || glm::distance(*pixel, mouse) >= least) continue;
    least = glm::distance(*pixel, mouse);
    nearest = handle;
  }
  if (!nearest) return false;
  hovered_ = nearest->name;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) grip_ = {*nearest, *shape, mouse};
  return true;
}

void ShapeHandles::draw(const LayerEditor& editor) const {
  const auto shape = selected_shape(editor);
  if (!shape) return;
  const Camera& camera = editor.rig.camera;
  const Shape outline = outline_of(*shape, editor.pipeline());
  draw_outline(outline, editor);
  for (const Handle& handle : handles_of(outline, camera)) {
    const auto pixel = camera.project(editor.rig.viewport.size, handle.place);
    if (!pixel) continue;
    const ImVec2 at = editor.rig.viewport.place_of(*pixel);
    const glm::vec2 way(glm::dot(handle.direction, camera.right()), -glm::dot(handle.direction, camera.up()));
    const glm::vec2 towards = way / std::max(glm::length(way), 1e-6F);
    draw_knob(handle, at, {towards.x, towards.y}, handle.name == hovered_);
    ui_report::note("handle " + handle.name, at, at);
  }
}

}  // namespace cloudsieve
