#include "viewer/steps_panel.hpp"

#include <map>

#include "viewer/step_card.hpp"
#include "viewer/widgets.hpp"

namespace cloudsieve {
namespace {

/// An argument that shows what the step does to this cloud.
std::string first_argument(Scene& scene, std::string_view kind) {
  const auto [min, max] = scene.numbers().bounds.value_or(Bounds{});
  const auto at = [&](std::size_t axis, double along) {
    return fmt::format("{:.9g}", std::lerp(min[axis], max[axis], along));
  };
  const auto side = [&](std::size_t axis, double share) {
    return fmt::format("{:.3g}", std::max(share * (max[axis] - min[axis]), 1e-6));
  };
  const std::string centre = fmt::format("{},{},{}", at(0, 0.5), at(1, 0.5), at(2, 0.5));
  const double spacing = scene.footprint().spacing > 0 ? scene.footprint().spacing : 1;
  const std::map<std::string_view, std::string> arguments{
      {"class", "2"},
      {"crop",
       fmt::format("{},{},{},{},{},{}", at(0, 0.25), at(1, 0.25), at(2, -0.01), at(0, 0.75), at(1, 0.75), at(2, 1.01))},
      {"box", fmt::format("{},{},{},{},30", centre, side(0, 0.5), side(1, 0.5), side(2, 1.1))},
      {"slab", fmt::format("{}:0,1,0:{}", centre, side(1, 0.05))},
      {"lasso",
       fmt::format("{},{},{},{},{},{}", at(0, 0.1), at(1, 0.1), at(0, 0.9), at(1, 0.1), at(0, 0.5), at(1, 0.9))},
      {"where", "z < " + at(2, 0.5)},
      {"voxel", fmt::format("{:.1g}", 4 * spacing)},
      {"sor", "8:2"},
      {"radius", fmt::format("{:.1g}:3", 3 * spacing)},
      {"translate", "0,0,0"},
      {"scale", "1"},
      {"rotate", "z:0"},
      {"matrix", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"}};
  return arguments.contains(kind) ? arguments.at(kind) : "";
}

void add_menu(Workspace& workspace, std::vector<Step>& steps) {
  const auto rows = [](const char* title, const auto& draw_rows) {
    ImGui::BeginChild(title, {dp(170), ImGui::GetTextLineHeightWithSpacing() * step_kinds().size()});
    bold_text(title, 12, colours::quiet);
    draw_rows();
    ImGui::EndChild();
  };
  const std::size_t before = steps.size();
  rows("THRESHOLD ON", [&] {
    for (const Field& field : workspace.scene.stack().final_schema().fields()) {
      if (menu_row(field.name)) workspace.attempt([&] { steps.push_back(range_step({field.name})); });
    }
  });
  ImGui::SameLine();
  rows("OTHER STEPS", [&] {
    for (const StepKind& kind : step_kinds()) {
      if (kind.name != "range" && menu_row(kind.title)) {
        workspace.attempt([&] { steps.push_back(parse_step(kind.name, first_argument(workspace.scene, kind.name))); });
      }
    }
  });
  if (steps.size() > before) ImGui::CloseCurrentPopup();
}

}  // namespace

void steps_panel(Workspace& workspace) {
  std::vector<Step> steps = workspace.scene.steps();
  for (std::size_t i = 0; i < steps.size(); ++i) step_card(workspace, i, steps);
  std::erase_if(steps, [](const Step& step) { return step.kind == nullptr; });
  if (button("Add step", "A threshold, a crop, outlier removal, voxels or a transform", -1)) ImGui::OpenPopup("add");
  if (ImGui::BeginPopup("add")) {
    add_menu(workspace, steps);
    ImGui::EndPopup();
  }
  workspace.attempt([&] { workspace.scene.set_steps(std::move(steps)); });
}

}  // namespace cloudsieve
