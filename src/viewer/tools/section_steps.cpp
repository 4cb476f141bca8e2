#include "viewer/tools/section_steps.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "viewer/app/profile_view.hpp"
#include "viewer/tools/step_tools.hpp"

namespace cloudsieve {

void keep_only(const LayerEditor& editor, const Section& section) {
  const Layer& layer = editor.layer;
  const Up up = editor.rig.camera.up_axis;
  const glm::dmat4 back = glm::inverse(layer.matrix);
  const auto position = [&](glm::dvec3 place) {
    return glm::dvec3(back * glm::dvec4(position_at(section, up, place), 1));
  };
  const Bounds bounds = layer.placed(editor.pipeline().footprint().bounds.value_or(Bounds{}));
  const auto [low, high] = reach_along(bounds, glm::dvec3(0), editor.rig.camera.zenith());
  const double height = rounded_to(2 * (high - low) + section.thickness, (high - low + section.thickness) / 10);
  const glm::dvec3 middle(section.length() / 2, rounded_to((low + high) / 2, height / 100), 0);

  Shape shape{section.level ? Shape::Kind::slab : Shape::Kind::box, position(section.level ? glm::dvec3(0) : middle)};
  // Along the section, through it and up it.
  const glm::dmat3 sides({section.length(), 0, 0}, {0, 0, section.thickness}, {0, height, 0});
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 side = glm::dmat3(back) * (position_at(section, up, sides[axis]) - position_at(section, up, {}));
    shape.size[axis] = rounded_to(glm::length(side), 1e-6 * glm::length(side));
    shape.axes[axis] = glm::normalize(side);
  }
  const glm::dmat3 products = glm::transpose(shape.axes) * shape.axes;
  if (std::abs(products[0][1]) + std::abs(products[0][2]) + std::abs(products[1][2]) > 1e-4)
    throw Error("the matrix of {} skews the section; press Apply first", layer.name());
  if (glm::determinant(shape.axes) < 0) shape.axes[2] *= -1;
  editor.add_step(parse_step(section.level ? "slab" : "box", shape.argument()));
}

std::string slabs_before(const LayerEditor& editor, std::size_t index) {
  const std::span stages = std::span(editor.pipeline().stack().stages()).first(index);
  std::string slabs;
  for (const Stage& stage : stages) {
    const Step& step = stage.step();
    const auto shape = shape_of(step, editor.rig.camera.zenith());
    const bool limits = shape && step.enabled && !step.inverted && !step.labels.any();
    if (!limits || stage.output().position != stages.back().output().position) continue;
    for (int axis = 0; axis < 3; ++axis) {
      if (shape->kind == Shape::Kind::slab && axis != 1) continue;
      const glm::dvec3 normal = shape->axes[axis] + 0.0;
      const double offset = glm::dot(normal, shape->centre);
      // A point on a face is in the shape, however this rounds.
      const double half = (0.5 + 1e-6) * shape->size[axis] + 1e-14 * glm::length(shape->centre);
      slabs +=
          fmt::format("{}{},{},{},{},{}", slabs.empty() ? "" : ",", normal.x, normal.y, normal.z, 0 - offset, half);
    }
  }
  return slabs;
}

}  // namespace cloudsieve
