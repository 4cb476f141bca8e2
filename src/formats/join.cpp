#include "formats/join.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/conventions.hpp"
#include "formats/float_position.hpp"
#include "formats/gps_time.hpp"
#include "formats/intensity.hpp"
#include "formats/join_systems.hpp"
#include "formats/merge.hpp"
#include "formats/reader.hpp"
#include "formats/scan_angle.hpp"

namespace cloudsieve::formats {
namespace {

constexpr const char* file_field = "file";

void complete_scan_angles(std::vector<Table>& files) {
  if (std::ranges::none_of(files, has_scan_angle) || std::ranges::none_of(files, has_scan_angle_rank)) return;
  for (Table& file : files) formats::complete_scan_angles(file);
}

/// The limits that the files' intensities share. If they differ, each gets its level, unless no file states any.
std::optional<IntensityLimits> common_limits(std::vector<Table>& files) {
  if (std::ranges::none_of(files, [](const Table& file) { return origin_of(file).intensity_limits.has_value(); }))
    return std::nullopt;
  std::optional<IntensityLimits> common;
  bool alike = true;
  for (const Table& file : files) {
    const auto index = find_field(file.fields(), "intensity");
    if (!index || file.size == 0) continue;
    IntensityLimits limits = limits_of(file, file.columns[*index], origin_of(file).intensity_limits);
    if (limits != level_limits) limits.field = IntensityLimits{}.field;  // In any letter case, they are one field.
    alike = alike && limits == common.value_or(limits);
    common = limits;
  }
  if (alike) return common;
  for (Table& file : files) add_intensity_level(file, origin_of(file).intensity_limits);
  return level_limits;
}

/// Of all formats, only the header of LAS still applies.
Origin common_origin(const std::vector<Table>& parts, const Table& leader) {
  Origin origin = origin_of(leader);
  origin.merged = true;
  if (origin.format != nullptr && !origin.format->quantised) origin.format = nullptr;
  for (const Table& part : parts) {
    const Origin& other = origin_of(part);
    if (&part == &leader) continue;

    origin.left_out.insert(origin.left_out.end(), other.left_out.begin(), other.left_out.end());
  }
  return origin;
}

}  // namespace

std::string name_of_files(const std::string& first, std::size_t count) {
  return count == 1 ? first : fmt::format("{} and {} more", first, count - 1);
}

Table join_files(std::vector<Table>& files) {
  if (files.size() == 1) {
    note_float32_position(files[0]);
    return std::move(files[0]);
  }
  Table head{.name = name_of_files(files[0].name, files.size())};
  for (const Table& file : files)
    head.parts.push_back({file.name, std::exchange(head.size, head.size + file.size), file.size, file.crs});
  Origin origin = common_origin(files, files[join_systems(head)]);

  origin.clock = common_clock(files, origin.clock, head.warnings);
  for (Table& file : files) {
    if (origin.clock) set_clock(file, *origin.clock);
  }
  complete_scan_angles(files);
  origin.intensity_limits = common_limits(files);
  const auto has_own = [](const Table& file) { return find_field(file.fields(), file_field).has_value(); };
  if (std::ranges::none_of(files, has_own)) {
    for (std::size_t i = 0; i < files.size(); ++i) add_number(files[i], file_field, i);
  }

  Table merged = merge(files);
  head.columns = std::move(merged.columns);
  head.colour = merged.colour;
  head.warnings.insert(head.warnings.begin(), merged.warnings.begin(), merged.warnings.end());
  head.origin = std::move(origin);
  note_float32_position(head);
  return head;
}

Table joined_like(Table slice, std::size_t file, const Table& model) {
  const Origin& origin = origin_of(model);
  if (origin.merged) {
    if (origin.clock) set_clock(slice, *origin.clock);
    if (has_scan_angle(model) && has_scan_angle_rank(model)) formats::complete_scan_angles(slice);
    if (origin.intensity_limits == level_limits) add_intensity_level(slice, origin_of(slice).intensity_limits);
    if (const auto index = column_named(model, file_field); index && model.columns[*index].field.on_request)
      add_number(slice, file_field, file);
  }
  return conformed(std::move(slice), model);
}

}  // namespace cloudsieve::formats
