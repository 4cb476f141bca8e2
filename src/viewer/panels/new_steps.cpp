#include "viewer/panels/new_steps.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <map>
#include <numeric>

#include "viewer/tools/shape.hpp"
#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {
namespace {

/// About a car with a lidar on its roof, in metres from the sensor, whichever way it faces.
constexpr std::string_view vehicle = "-2.5,-2.5,-2.5,2.5,2.5,0.5";

Shape first_shape(Workspace& workspace, Shape::Kind kind) {
  Pipeline& pipeline = workspace.pipeline();
  const Bounds bounds = framed_bounds(pipeline, pipeline.numbers().bounds);
  const glm::dvec3 sides = vector_of(bounds.max) - vector_of(bounds.min);
  const double grain = grain_for(std::max(glm::length(sides), 1e-6) / 100);
  const auto rounded = [&](glm::dvec3 values) { return grain * glm::round(values / grain); };
  const glm::dvec3 upright = glm::abs(workspace.camera.zenith());
  Shape shape{kind, rounded(vector_of(bounds.min) + 0.5 * sides),
              2.0 * rounded(sides * (0.3 + 0.2 * upright) + 2 * grain * upright + grain)};
  if (kind == Shape::Kind::slab) {
    // Across the level axis that is nearest to the line of sight.
    Camera facing = workspace.camera;
    facing.heading = glm::radians(90 * std::round(glm::degrees(facing.heading) / 90));
    facing.tilt = 0;
    shape.axes[1] = glm::round(glm::abs(facing.forward()));
    const double thickness = std::max({glm::dot(sides, shape.axes[1]) / 40, 4 * pipeline.footprint().spacing, 1e-6});
    shape.size = {0, grain_for(thickness) * std::round(thickness / grain_for(thickness)), 0};
  }
  return shape;
}

std::string first_argument(Workspace& workspace, std::string_view kind) {
  Pipeline& pipeline = workspace.pipeline();
  if (kind == "crop") return first_shape(workspace, Shape::Kind::crop).argument();
  if (kind == "box") return first_shape(workspace, Shape::Kind::box).argument();
  if (kind == "slab") return first_shape(workspace, Shape::Kind::slab).argument();
  if (kind == "class") {
    std::string codes;
    for (const ClassCount& present : count_classes(pipeline))
      codes += fmt::format("{}{}", codes.empty() ? "" : ",", present.code);
    return codes.empty() ? "2" : codes;
  }
  const Bounds bounds = framed_bounds(pipeline, pipeline.numbers().bounds);
  const double spacing = pipeline.footprint().spacing > 0 ? pipeline.footprint().spacing : 1;
  const auto spacings = [&](double count) {
    return to_text(parse_number(fmt::format("{:.1g}", count * spacing)).value_or(1));
  };
  const std::map<std::string_view, std::string> arguments{
      {"where", fmt::format("z < {:.9g}", std::midpoint(bounds.min[2], bounds.max[2]))},
      {"voxel", spacings(3)},
      {"sor", "8:2"},
      {"radius", spacings(3) + ":3"},
      {"translate", "0,0,0"},
      {"scale", "1"},
      {"rotate", "z:0"},
      {"matrix", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"}};
  return arguments.contains(kind) ? arguments.at(kind) : "";
}

/// It needs the ground, so it goes before any step that picks classes. Its threshold goes last.
void add_height_above_ground(Workspace& workspace) {
  std::vector<Step> steps = workspace.pipeline().steps();
  steps.insert(
      std::ranges::find_if(steps, [](const Step& step) { return std::holds_alternative<ClassStep>(step.action); }),
      parse_step("hag", ""));
  workspace.pipeline().set_steps(std::move(steps));
  workspace.add_step(range_step({"hag"}));
}

bool surrounds_origin(Pipeline& pipeline) {
  const Bounds bounds = pipeline.footprint().bounds.value_or(Bounds{});
  return std::max(bounds.min[0], bounds.min[1]) < -5 && std::min(bounds.max[0], bounds.max[1]) > 5;
}

}  // namespace

void add_new_step(Workspace& workspace, std::string_view kind) {
  workspace.tool = kind == "lasso" ? Tool::lasso : Tool::inspect;
  if (kind == "lasso") return;
  if (kind == "hag") return add_height_above_ground(workspace);
  Step step = parse_step(kind, first_argument(workspace, kind));
  step.shows_rejected = kind == "sor" || kind == "radius";
  workspace.add_step(step);
  if (kind == "class") workspace.colour_by("classification");
}

void new_step_menu(Workspace& workspace) {
  Pipeline& pipeline = workspace.pipeline();
  const std::vector<Field> fields = pipeline.stack().final_schema().fields();
  const bool has_classes = find_field(pipeline.cloud().schema().fields(), "classification").has_value();
  bool chosen = false;
  const auto row = [&](std::string_view title, const auto& add) {
    if (!menu_row(title)) return;
    workspace.attempt(add);
    chosen = true;
  };
  const float height =
      std::min(dp(26) * static_cast<float>(step_kinds().size() + 1), ImGui::GetIO().DisplaySize.y - dp(110));

  ImGui::BeginChild("steps", {dp(190), height});
  bold_text("STEP", 12, colours::quiet);
  for (const StepKind& kind : step_kinds()) {
    if (kind.name == "range") continue;
    ImGui::BeginDisabled(!has_classes && (kind.name == "class" || kind.name == "hag"));
    row(kind.title, [&] { add_new_step(workspace, kind.name); });
    ImGui::EndDisabled();
    if (kind.name != "crop" || !surrounds_origin(pipeline)) continue;
    row("Cut out the vehicle", [&] {
      Step step = parse_step("crop", vehicle);
      step.inverted = true;
      workspace.add_step(step);
    });
  }
  ImGui::EndChild();
  ImGui::SameLine(0, dp(18));
  ImGui::BeginChild("fields", {dp(190), height});
  bold_text("THRESHOLD ON", 12, colours::quiet);
  for (const Field& field : fields) row(field.name, [&] { workspace.add_step(range_step({field.name})); });
  ImGui::EndChild();
  if (chosen) ImGui::CloseCurrentPopup();
}

}  // namespace cloudsieve
