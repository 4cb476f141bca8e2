#include "viewer/panels/step_body.hpp"

#include <glm/geometric.hpp>

#include "core/text.hpp"
#include "pipeline/value_text.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/range_slider.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

ImU32 packed(Rgba colour) { return IM_COL32(colour[0], colour[1], colour[2], 255); }

}  // namespace

void StepBody::draw() {
  // A copy, since an edit replaces the step's.
  const Action action = step.action;
  if (const auto shape = shape_of(step, workspace.camera.zenith()))
    return shape->kind == Shape::Kind::slab ? slab(*shape) : box(*shape);
  if (const auto* range = std::get_if<RangeStep>(&action)) return threshold(*range);
  if (const auto* listed = std::get_if<ClassStep>(&action)) return classes(*listed);
  if (const auto* voxel = std::get_if<VoxelStep>(&action)) return voxels(*voxel);
  if (const auto* sor = std::get_if<SorStep>(&action)) return statistical_outliers(*sor);
  if (const auto* radius = std::get_if<RadiusStep>(&action)) return radius_outliers(*radius);
  const bool is_lasso = std::holds_alternative<LassoStep>(action);
  // A drawn lasso's numbers are pixels and a matrix, which nobody would edit.
  if (!is_lasso || step.argument.find(':') == std::string::npos) argument_box();
  if (is_lasso) inside_or_outside();
}

void StepBody::set_argument(const std::string& argument) {
  workspace.attempt([&] { step = with_argument(step, argument); });
}

void StepBody::argument_box() {
  if (step.kind->argument.empty()) return;
  const auto typed = text_box(name + " argument", step.argument, std::string(step.kind->argument), -1);
  tooltip(fmt::format("{}\n{}", step.kind->argument, step.kind->help));
  if (typed) set_argument(*typed);
}

void StepBody::inside_or_outside() {
  if (const auto side = segments(name + " ", {"Keep inside", "Keep outside"}, step.inverted ? 1 : 0))
    step.inverted = *side == 1;
}

void StepBody::threshold(RangeStep range) {
  const Encoding& encoding = numbers.field.encoding;
  const std::array bounds{range.low, range.high};
  const std::array resolved{numbers.passing.low, numbers.passing.high};
  Handles handles;
  for (std::size_t side = 0; side < 2; ++side) {
    if (bounds[side].kind == Bound::Kind::value) handles[side] = bounds[side].number;
    if (bounds[side].is_computed() && !numbers.passing.empty()) handles[side] = value_of(encoding, resolved[side]);
  }
  const Handles before = handles;
  bool edited = step.enabled && range_slider(name, numbers, handles);

  std::array<std::string, 2> texts;
  const float width = share_of_row(2);
  for (std::size_t side = 0; side < 2; ++side) {
    texts[side] = handles[side] == before[side] ? to_text(bounds[side]) : handles[side] ? to_text(*handles[side]) : "";
    if (side == 1) ImGui::SameLine();
    const std::string end =
        numbers.extent.empty() ? "" : value_text(encoding, side == 0 ? numbers.extent.low : numbers.extent.high);
    const auto typed = text_box(name + (side == 0 ? " low" : " high"), texts[side], end, width);
    tooltip("A number, a percentile such as p95, or mean+2sd. Empty is no limit.");
    if (typed) edited |= workspace.attempt([&] { texts[side] = to_text(parse_bound(*typed)); });
  }
  if (edited) set_argument(fmt::format("{}:{}:{}", range.field, texts[0], texts[1]));
}

void StepBody::classes(const ClassStep& listed) {
  const std::vector<ClassCount> present = class_counts(numbers.field.encoding, numbers.extent, numbers.incoming);
  if (present.empty()) return argument_box();
  std::vector<Number> codes = listed.classes;
  bool edited = false;
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, dp(2));
  for (const auto& [code, points] : present) {
    bool ticked = (std::ranges::count(codes, code) > 0) != step.inverted;
    const std::string row = fmt::format("class {}", code);
    const bool pressed = tick_box(row, ticked, packed(class_colour(code)));
    const ImVec2 start(ImGui::GetItemRectMax().x + dp(8), ImGui::GetItemRectMin().y + dp(10));
    ImGui::SameLine(0, 0);
    if (ImGui::InvisibleButton((row + " row").c_str(), {room(), dp(20)}) || pressed) {
      if (std::erase(codes, code) == 0) codes.push_back(code);
      edited = true;
    }
    const std::string count = with_commas(points);
    ui_report::note(row + " row", class_name(code) + ": " + count);
    tooltip(fmt::format("Class {}", code));
    text_at(start, class_name(code), ticked ? colours::text : colours::quiet);
    text_at({ImGui::GetItemRectMax().x - width_of(count), start.y}, count, colours::quiet);
  }
  ImGui::PopStyleVar();
  if (!edited) return;
  // A list cannot be empty, so none of these is said as the opposite of all of them.
  if (codes.empty()) {
    for (const ClassCount& other : present) codes.push_back(other.code);
    step.inverted = !step.inverted;
  }
  std::ranges::sort(codes);
  std::string argument;
  for (const Number code : codes) argument += (argument.empty() ? "" : ",") + to_text(code);
  set_argument(argument);
}

void StepBody::voxels(VoxelStep voxel) {
  const Bounds bounds = workspace.pipeline().footprint().bounds.value_or(Bounds{});
  const double across = std::max(glm::distance(vector_of(bounds.min), vector_of(bounds.max)), 1e-6);
  bool edited = slider_row(name + " size", "Size", "The side of a cube", voxel.size, {across / 1e4, across / 30, true});
  edited |= switch_row(name + " centroid", "Move to the centroid",
                       "Otherwise the real point nearest to the cube's centre stays", voxel.centroid);
  if (edited) set_argument(fmt::format("{:.12g}{}", voxel.size, voxel.centroid ? ":centroid" : ""));
}

void StepBody::statistical_outliers(SorStep sor) {
  const auto [extent, mean, deviation] = numbers.spread;
  Handles handles{std::nullopt, mean + sor.deviations * deviation};
  std::optional<std::string> dragged;
  if (step.enabled && range_slider(name, numbers, handles, {false, true}) && deviation > 0) {
    const double limit = handles[1].value_or(value_of(numbers.field.encoding, numbers.extent.high));
    dragged = to_text(std::ceil((limit - mean) / deviation * 100) / 100);
  }
  outlier_values({"Neighbours", "Deviations"},
                 {"K: how many neighbours to measure to", "M: how far above the mean distance a point may be"},
                 dragged);
}

void StepBody::radius_outliers(RadiusStep radius) {
  Handles handles{static_cast<double>(radius.neighbours), std::nullopt};
  const bool dragged = step.enabled && range_slider(name, numbers, handles, {true, false});
  outlier_values({"Radius", "Neighbours"}, {"R: how far to look", "N: the least number of other points within it"},
                 dragged ? std::optional(to_text(handles[0].value_or(0))) : std::nullopt);
}

/// For an argument "A:B" whose B is on the slider.
void StepBody::outlier_values(std::array<const char*, 2> labels, std::array<const char*, 2> tips,
                              const std::optional<std::string>& dragged) {
  const std::size_t colon = step.argument.find(':');
  std::array texts{step.argument.substr(0, colon), dragged.value_or(step.argument.substr(colon + 1))};
  bool edited = dragged.has_value();
  const float width = share_of_row(2);
  for (std::size_t i = 0; i < 2; ++i) {
    if (i == 1) ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    text(labels[i], colours::quiet);
    ImGui::SameLine(0, dp(6));
    const auto typed =
        text_box(fmt::format("{} {}", name, labels[i]), texts[i], "", width - width_of(labels[i]) - dp(6));
    tooltip(tips[i]);
    texts[i] = typed.value_or(texts[i]);
    edited |= typed.has_value();
  }
  if (edited) set_argument(texts[0] + ":" + texts[1]);
  switch_row(name + " red", "Show rejected in red", "They are only shown, and are not saved", step.shows_rejected,
             packed(rejected_colour));
}

}  // namespace cloudsieve
