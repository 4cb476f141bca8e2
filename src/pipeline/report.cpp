#include "pipeline/report.hpp"

#include <utility>

#include "formats/frame_info.hpp"
#include "formats/origin.hpp"
#include "formats/withheld.hpp"

namespace cloudsieve {
namespace {

/// Makes the extent of a slice that of all the points so far, of which `points_before` came before the slice.
void extend(FieldExtent& extent, const FieldExtent& before, std::uint64_t points_before) {
  const bool is_new = !extent.keys.empty();
  const std::array has_end{is_new && (before.keys.empty() || extent.keys.low < before.keys.low),
                           is_new && (before.keys.empty() || extent.keys.high > before.keys.high)};
  for (std::size_t end = 0; end < 2; ++end) {
    extent.holders[end].source_index += points_before;
    if (!has_end[end]) extent.holders[end] = before.holders[end];
  }
  extent.keys = before.keys.joined(extent.keys);
}

std::uint64_t kept_but_withheld(Pipeline& pipeline) {
  const Schema& schema = pipeline.stack().schema();
  const auto index = find_field(schema.fields(), withheld_field);
  if (!index) return 0;
  ResidentCloud& cloud = pipeline.cloud();
  const Column flags = cloud.download(*schema.columns[*index]);
  // Most files flag none, and then the mask stays where it is.
  if (count_withheld({.size = flags.size(), .columns = {flags}}) == 0) return 0;
  return count_withheld(flags, cloud.in_file_order(pipeline.stack().mask()));
}

}  // namespace

Bounds box_of(const Report& report) {
  Bounds box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const FieldExtent& extent = report.fields[axis];
    box.min[axis] = value_of(extent.field.encoding, extent.keys.low);
    box.max[axis] = value_of(extent.field.encoding, extent.keys.high);
  }
  return box;
}

std::vector<Report::OfStep> report_steps(Pipeline& pipeline) {
  pipeline.finish();
  const Numbers& numbers = pipeline.wait_for_numbers();
  std::vector<Report::OfStep> steps;
  for (const Stage& stage : pipeline.stack().stages()) {
    const StepResult& result = numbers.steps[steps.size()];
    steps.push_back({to_text(stage.step()), result.kept, stage.findings()});
    if (stage.plan().classes) steps.back().selected = result.selected;
  }
  return steps;
}

std::vector<std::string> all_warnings(Pipeline& pipeline) {
  const Table& header = pipeline.cloud().header();
  std::vector<std::string> warnings = header.warnings;
  if (pipeline.stack().final_schema().crs != header.crs)
    std::erase_if(warnings,
                  [](const std::string& text) { return text.find("; --reproject moves") != std::string::npos; });
  for (std::string& warning : pipeline.stack().warnings()) warnings.push_back(std::move(warning));
  return warnings;
}

std::optional<std::vector<std::string>> ReportSink::fields() const {
  if (detail_ != Detail::counts) return std::nullopt;
  return std::vector{std::string(withheld_field)};
}

void ReportSink::take(Pipeline& pipeline) {
  const Numbers& numbers = pipeline.wait_for_numbers();
  ResidentCloud& cloud = pipeline.cloud();
  taken_ = {.name = cloud.header().name,
            .crs = pipeline.crs(),
            .backend = cloud.engine().device->backend(),
            .points = cloud.layout().points,
            .finite = cloud.finite_points(),
            .kept = numbers.kept,
            .steps = report_steps(pipeline)};
  if (const FrameInfo* frame = frame_info_of(cloud.header())) taken_.frame = std::make_shared<FrameInfo>(*frame);
  taken_.withheld = kept_but_withheld(pipeline);
  if (detail_ == Detail::counts) return;
  taken_.fields = field_extents(pipeline);
  taken_.classes = take_census(pipeline);
  if (detail_ != Detail::delivery) return;
  const formats::Format* format = formats::origin_of(cloud.header()).format;
  taken_.delivery = {std::string(format != nullptr ? format->name : ""), formats::las_facts(cloud.header())};
  const std::vector<ColumnPtr>& columns = pipeline.stack().schema().columns;
  positions_ = {cloud.download(*columns[0]), cloud.download(*columns[1]), cloud.in_file_order(pipeline.stack().mask())};
}

void ReportSink::add(bool /*is_last*/, const Progress& /*progress*/) {
  if (const auto slice = std::exchange(positions_, std::nullopt); slice && taken_.kept > 0)
    coverage_.add(slice->x, slice->y, slice->kept, box_of(taken_));
  const Report before = std::exchange(report_, std::move(taken_));
  report_.points += before.points;
  report_.finite += before.finite;
  report_.kept += before.kept;
  report_.withheld += before.withheld;
  for (const auto& [code, points] : before.classes) report_.classes[code] += points;
  for (std::size_t i = 0; i < before.steps.size(); ++i) {
    report_.steps[i].kept += before.steps[i].kept;
    if (before.steps[i].selected) *report_.steps[i].selected += *before.steps[i].selected;
  }
  for (std::size_t i = 0; i < before.fields.size(); ++i) extend(report_.fields[i], before.fields[i], before.points);
}

bool ReportSink::restart() {
  report_ = {};
  coverage_ = {};
  return true;
}

std::vector<std::string> ReportSink::commit() {
  if (part_) {
    for (FieldExtent& field : report_.fields) {
      for (Holder& holder : field.holders) {
        if (!field.keys.empty()) holder.source_index = part_->source_index(holder.source_index);
      }
    }
    // Only LAS has an index, and all of its positions are finite.
    std::uint64_t unread = 0;
    for (const Subset::File& file : part_->files) unread += file.points - file.taken;
    report_.points += unread;
    report_.finite += unread;
  }
  if (report_.delivery && report_.kept > 0)
    report_.delivery->density = coverage_.density(report_.kept, box_of(report_), report_.crs);
  if (report_.withheld == 0) return {};
  return {withheld_warning(report_.name, report_.withheld)};
}

}  // namespace cloudsieve
