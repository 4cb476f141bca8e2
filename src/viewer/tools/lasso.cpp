#include "viewer/tools/lasso.hpp"

#include "render/point_passes.hpp"
#include "viewer/app/interface.hpp"
#include "viewer/tools/section_steps.hpp"

namespace cloudsieve {
namespace {

/// `corners` are in pixels.
void add_lasso(const LayerEditor& editor, const std::vector<glm::dvec2>& corners) {
  std::string argument;
  for (const glm::dvec2 corner : corners) argument += fmt::format("{:.6g},{:.6g},", corner.x, corner.y);
  argument.back() = ':';
  auto rows = rows_for(editor.layer, editor.rig.camera, editor.rig.viewport.size, glm::dvec3(0));
  if (!editor.rig.camera.perspective) rows[2] = {0, 0, 0, 1};
  for (const glm::dvec4 row : rows) argument += fmt::format("{},{},{},{},", row.x, row.y, row.z, row.w);
  argument.pop_back();
  // It is meant for what was seen, and not for what lies behind a slab once that is gone.
  if (const std::string slabs = slabs_before(editor, editor.pipeline().steps().size()); !slabs.empty())
    argument += ":" + slabs;
  editor.focus.tool = Tool::inspect;
  editor.add_step(parse_step("lasso", argument));
}

}  // namespace

void Lasso::update(const LayerEditor& editor, bool can_start) {
  if (editor.focus.tool != Tool::lasso) {
    tracing_ = {};
  } else if (const auto corners = tracing_.update({editor.rig.viewport}, Tracing::Kind::outline, can_start)) {
    add_lasso(editor, *corners);
  }
}

void Lasso::draw(const LayerEditor& editor) const { tracing_.draw({editor.rig.viewport}, colours::kept); }

}  // namespace cloudsieve
