#include "viewer/tools/volume_tool.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/error.hpp"
#include "pipeline/volume_text.hpp"
#include "viewer/app/interface.hpp"

namespace cloudsieve {
namespace {

/// A new volume's cells are no smaller than this share of its width, so that it answers at once.
constexpr double finest_share = 1e-3;
/// Cells this small are empty by chance, which is no lack of data.
constexpr double fill_cells = 2;
/// A freehand outline is thinned to handles that can be told apart, straying by about so many dp.
constexpr float freehand_tolerance = 2;
constexpr std::size_t few_corners = 16;

bool is_plan(const Camera& camera) {
  Camera plan = camera;
  plan.look(View::top);
  return camera == plan;
}

Chart chart_of(const CameraRig& rig) {
  const Size size = rig.viewport.size;
  return {rig.viewport, rig.camera.unproject(size, glm::dvec2(0), 0), glm::dvec2(rig.camera.pixel_length(size, 1))};
}

/// Takes out the corner that is nearest to the line through its neighbours, for as long as that is near.
void thin(std::vector<glm::dvec2>& corners, double tolerance) {
  while (corners.size() > few_corners) {
    std::optional<std::size_t> idlest;
    double least = tolerance;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const glm::dvec2 before = corners[(i + corners.size() - 1) % corners.size()];
      const glm::dvec2 chord = corners[(i + 1) % corners.size()] - before;
      const double stray = std::abs(glm::dot(corners[i] - before, {chord.y, -chord.x})) / glm::length(chord);
      if (!(stray < least)) continue;
      least = stray;
      idlest = i;
    }
    if (!idlest) return;
    corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(*idlest));
  }
}

std::string unused_name(const Layer& layer) {
  for (std::size_t number = layer.volumes.size() + 1;; ++number) {
    std::string name = fmt::format("Volume {}", number);
    if (std::ranges::count(layer.volumes, name, &MarkedVolume::name) == 0) return name;
  }
}

double width_of(const Outline& outline, const Layer& layer) {
  const Bounds whole = layer.placed(framed_bounds(*layer.pipeline, layer.pipeline->numbers().bounds));
  double width = 0;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const auto along = [axis](const auto& corner) { return corner[axis]; };
    width = std::max(width, outline.empty() ? whole.max[axis] - whole.min[axis]
                                            : along(std::ranges::max(outline, {}, along)) -
                                                  along(std::ranges::min(outline, {}, along)));
  }
  return width;
}

}  // namespace

void add_volume(const LayerEditor& editor, Outline outline) {
  Layer& layer = editor.layer;
  if (layer.volumes.size() >= max_volumes) throw Error("a layer may have at most {} volumes", max_volumes);
  MarkedVolume marked = layer.volumes.empty() ? MarkedVolume() : layer.volumes.back();
  marked.name = unused_name(layer);
  VolumeSpec& spec = marked.spec;
  spec.cell = round_length_above(std::max(usual_cell(layer), finest_share * width_of(outline, layer)));
  spec.fill = tidy_length(fill_cells * spec.cell);
  for (auto& corner : outline) corner = corner_at({corner[0], corner[1]}, layer, spec.cell);
  spec.outline = std::move(outline);
  editor.focus.volume = layer.volumes.size();
  editor.focus.adds_volume = false;
  layer.volumes.push_back(std::move(marked));
}

bool draws_volume(const Layer& layer, const Focus& focus) { return focus.adds_volume || layer.volumes.empty(); }

void VolumeTool::trace(const LayerEditor& editor, bool can_start) {
  const Camera& camera = editor.rig.camera;
  if (camera.up_axis != Up::z) return;
  if (!is_plan(camera)) {
    if (!was_drawing_ || (can_start && ImGui::IsMouseClicked(ImGuiMouseButton_Left))) editor.rig.look_down();
    return;
  }
  const Chart chart = chart_of(editor.rig);
  auto corners = tracing_.update(chart, Tracing::Kind::outline, can_start);
  tracing_.draw(chart, colours::kept);
  if (!corners) return;
  thin(*corners, chart.pixel.x * dp(freehand_tolerance) * chart.viewport.density);
  Outline outline;
  for (const glm::dvec2 corner : *corners) outline.push_back({corner.x, corner.y});
  editor.notice.attempt([&] { add_volume(editor, std::move(outline)); });
}

std::string_view VolumeTool::hint() const {
  return was_drawing_
             ? "Drag round the pile, or click each corner and then the first again  ·  Esc to stop"
             : "Drag a corner, an edge's dot or the middle  ·  Double-click a corner to remove it  ·  Esc to stop";
}

bool VolumeTool::update(const LayerEditor& editor, const VolumeMaps& maps, const Renderer& renderer) {
  Focus& focus = editor.focus;
  if (focus.tool != Tool::volume) {
    *this = {};
    focus.adds_volume = false;
    return false;
  }
  const Viewport& viewport = editor.rig.viewport;
  const bool is_free = !ImGui::GetIO().WantCaptureMouse && viewport.holds(ImGui::GetMousePos());
  const bool draws = draws_volume(editor.layer, focus);
  bool has_button = true;
  ImGui::GetBackgroundDrawList()->PushClipRect(viewport.min(), viewport.max());
  if (draws) {
    trace(editor, is_free);
  } else {
    tracing_ = {};
    has_button = handles_.update(editor, maps, renderer, is_free);
    handles_.draw(editor, maps);
  }
  ImGui::GetBackgroundDrawList()->PopClipRect();
  was_drawing_ = draws;
  return has_button;
}

}  // namespace cloudsieve
