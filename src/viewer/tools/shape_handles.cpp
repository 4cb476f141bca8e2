#include "viewer/tools/shape_handles.hpp"

#include <glm/geometric.hpp>

#include "viewer/app/interface.hpp"
#include "viewer/tools/step_tools.hpp"

namespace cloudsieve {
namespace {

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
    if (steepness > edge_on && std::abs(glm::dot(outline.axes[1], zenith)) < end_on)
      handles.push_back({"turn", turn, outline.point({0.6, 0, 1}), zenith});
  } else {
    handles.push_back(move_handle(outline.centre, camera));
    for (int face_index = 0; face_index < 6; ++face_index) {
      const int axis = face_index / 2;
      glm::dvec3 within(0);
      within[axis] = face_index % 2 == 0 ? -1 : 1;
      handles.push_back({fmt::format("{}{}", "-+"[face_index % 2], "xyz"[axis]), face, outline.point(within),
                         outline.axes * within, axis});
    }
    if (outline.kind == Shape::Kind::box && steepness > edge_on)
      handles.push_back({"turn", turn, outline.point({1, -1, 1}), zenith});
  }
  std::erase_if(handles, [&](const Handle& handle) {
    return (handle.kind == face || handle.kind == slide) &&
           std::abs(glm::dot(handle.direction, camera.forward())) > end_on;
  });
  return handles;
}

/// Changes are rounded, so that the step's numbers stay short.
Shape dragged(Shape shape, const Grip& grip, const CameraRig& rig) {
  const Handle& handle = grip.handle;
  const double grain = grip.grain(rig);
  const double along = grain * std::round(glm::dot(grip.shift(rig), handle.direction) / grain);
  if (handle.kind == Handle::Kind::turn) {
    shape.turn(handle.direction, std::round(grip.degrees(rig, shape.centre)));
  } else if (!handle.axis) {
    shape.centre += grain * glm::round(grip.shift(rig) / grain);
  } else if (shape.kind == Shape::Kind::slab) {
    shape.size.y = std::max(shape.size.y + 2 * along, grain);
  } else {
    const double growth = std::max(along, grain - shape.size[*handle.axis]);
    shape.size[*handle.axis] += growth;
    shape.centre += 0.05 * grain * glm::round(10 * growth * handle.direction / grain);
  }
  return shape;
}

void draw_outline(const Shape& outline, const LayerEditor& editor) {
  for (int edge = 0; edge < 12; ++edge) {
    const int axis = edge / 4;
    glm::dvec3 from(-1);
    from[(axis + 1) % 3] = (edge & 1) != 0 ? 1 : -1;
    from[(axis + 2) % 3] = (edge & 2) != 0 ? 1 : -1;
    glm::dvec3 to = from;
    to[axis] = 1;
    draw_line(editor.rig, outline.point(from), outline.point(to), colours::kept);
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
  if (!shape || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) grip_.reset();
  if (grip_) {
    if (!ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) return true;
    const Shape moved = dragged(taken_, *grip_, editor.rig);
    editor.edit_step(*editor.focus.step, [&](Step& step) { step = with_argument(step, moved.argument()); });
    return true;
  }
  hovered_.clear();
  if (!shape || !can_grab) return false;
  const auto grip = grip_at_cursor(handles_of(outline_of(*shape, editor.pipeline()), editor.rig.camera), editor.rig);
  if (!grip) return false;
  hovered_ = grip->handle.name;
  taken_ = *shape;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) grip_ = grip;
  return true;
}

void ShapeHandles::draw(const LayerEditor& editor) const {
  const auto shape = selected_shape(editor);
  if (!shape) return;
  const Shape outline = outline_of(*shape, editor.pipeline());
  draw_outline(outline, editor);
  draw_handles(handles_of(outline, editor.rig.camera), editor.rig, hovered_);
}

}  // namespace cloudsieve
