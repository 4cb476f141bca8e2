#include "viewer/panels/cluster_reading.hpp"

#include <glm/geometric.hpp>

#include "core/text.hpp"
#include "pipeline/value_text.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {

std::vector<Reading> readings_of(const ClusterBox& box, const Layer& layer) {
  const auto [length, width, height] = box.upright.size;
  const auto side = [&, span = std::max(length, height)](double size, std::size_t axis) {
    return rounded_text(size, span) + unit_of(layer, axis);
  };
  return {{"Points", with_commas(box.points)},
          {"Length", side(length, 0)},
          {"Width", side(width, 1)},
          {"Height", side(height, 2)},
          {"Turn from x", fmt::format("{:.1f}°", box.upright.degrees)}};
}

void isolate_button(const LayerEditor& editor, const ClusterBox& box) {
  const Bound number{Bound::Kind::value, static_cast<Number>(box.cluster)};
  const Step only = range_step({std::string(cluster_field), number, number});
  std::vector<Step> steps = editor.pipeline().steps();
  if (std::erase(steps, only) > 0) {
    if (!button("Show all clusters", "Remove the threshold that keeps only this one", room())) return;
    editor.focus.step.reset();
    editor.notice.attempt([&] { editor.pipeline().set_steps(steps); });
  } else if (button("Isolate", "Keep only this cluster, by a threshold at the end of the steps", room())) {
    editor.focus.layer = editor.layer.id;
    editor.notice.attempt([&] { editor.add_step(only); });
    const auto [x, y, z, max_x, max_y, max_z] = box.bounds;
    const auto [least, greatest] = editor.layer.placed(Bounds{{x, y, z}, {max_x, max_y, max_z}});
    const double across = glm::distance(vector_of(least), vector_of(greatest));
    if (across > 0) editor.rig.fly_to(0.5 * (vector_of(least) + vector_of(greatest)), 2.5 * across);
  }
}

}  // namespace cloudsieve
