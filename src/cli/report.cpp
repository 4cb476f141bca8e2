#include "cli/report.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "core/crs/units.hpp"
#include "core/text.hpp"
#include "formats/recording.hpp"
#include "formats/scan_angle.hpp"
#include "pipeline/value_text.hpp"

namespace cloudsieve {
namespace {

using Json = nlohmann::ordered_json;

/// Plain integers stay integers, so that 64-bit ones lose nothing.
Json number_of(const Encoding& encoding, Key key) {
  if (is_float(encoding.type) || encoding.is_scaled()) return value_of(encoding, key);
  return is_signed_integer(encoding.type) ? Json(stored_as<std::int64_t>(encoding.type, key)) : Json(key);
}

/// A whole number, such as a count, is written as one.
Json json_of(const Finding& finding) {
  const auto* number = std::get_if<double>(&finding.value);
  if (number != nullptr && std::abs(*number) < 1e15 && *number == std::trunc(*number)) return std::llround(*number);
  return std::visit([](const auto& value) { return Json(value); }, finding.value);
}

/// JSON need not escape U+007F to U+009F, but a terminal would obey them.
std::string without_controls(std::string_view json) {
  std::string text;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const bool is_high = json[i] == '\xC2' && (json[i + 1] & 0xE0) == 0x80;
    if (is_high || json[i] == '\x7F') {
      i += is_high ? 1 : 0;
      text += fmt::format("\\u{:04x}", json[i] & 0xFF);
    } else {
      text += json[i];
    }
  }
  return text;
}

std::string name_and_code(const CoordinateSystem& crs) {
  const auto epsg = crs.epsg();
  return epsg && !crs.name().starts_with("EPSG:") ? fmt::format("{} (EPSG:{})", crs.name(), *epsg) : crs.name();
}

std::optional<double> per_square_metre(const Density& density) {
  return density.unit ? std::optional(density.value / (density.unit->size * density.unit->size)) : std::nullopt;
}

void add_delivery(Json& json, const Report::Delivery& delivery) {
  json.update(
      {{"format", delivery.format.empty() ? Json() : Json(delivery.format)}, {"las", nullptr}, {"density", nullptr}});
  if (const auto& las = delivery.las) {
    json["las"] = {{"version", fmt::format("{}.{}", las->major_version, las->minor_version)},
                   {"point_format", las->point_format},
                   {"compressed", las->is_compressed},
                   {"scale", las->scale},
                   {"offset", las->offset}};
  }
  if (const auto& density = delivery.density) {
    const auto metric = per_square_metre(*density);
    json["density"] = {{"value", density->value},
                       {"area", density->area},
                       {"unit", density->unit ? Json(density->unit->name) : Json()},
                       {"per_square_metre", metric ? Json(*metric) : Json()}};
  }
}

std::string format_text(const Report::Delivery& delivery) {
  const auto& las = delivery.las;
  if (!las) return delivery.format;
  return fmt::format("{} {}.{}, point format {}", las->is_compressed ? "LAZ" : "LAS", las->major_version,
                     las->minor_version, las->point_format);
}

/// Three digits, and all of a larger number's whole ones.
std::string measure_text(double value) {
  return value >= 100 && value < 1e15 ? with_commas(std::llround(value)) : fmt::format("{:.3g}", value);
}

std::string square_of(const std::optional<Unit>& unit) { return (unit ? symbol_of(*unit) : "unit") + "²"; }

std::string density_text(const Density& density) {
  const auto metric = per_square_metre(density);
  return fmt::format("{0} points/{1}{2} over {3} {1}", measure_text(density.value), square_of(density.unit),
                     metric && metric != density.value ? fmt::format(" ({} points/m²)", measure_text(*metric)) : "",
                     measure_text(density.area));
}

std::string row_of(std::string_view label, std::string_view value) {
  return fmt::format("  {:<9}{}\n", label, printable(value));
}

std::string delivery_rows(const Report::Delivery& delivery) {
  std::string text;
  if (delivery.density) text += row_of("density", density_text(*delivery.density));
  if (!delivery.format.empty()) text += row_of("format", format_text(delivery));
  if (const auto& las = delivery.las) {
    auto offset = las->offset;
    for (double& axis : offset) axis += 0.0;  // Leaves no -0.
    text += row_of("grid",
                   fmt::format("steps of {:.12g} from {:.12g}", fmt::join(las->scale, ", "), fmt::join(offset, ", ")));
  }
  return text;
}

void add_frames(Json& json, const FrameInfo& frame) {
  json.update({{"frames", frame.recording->topic(frame.topic).times.size()},
               {"topics", Json::array()},
               {"topic", frame.topic},
               {"frame_range", {frame.frames.first, frame.frames.last}},
               {"frame_id", frame.frame_id},
               {"stamp", stamp_text(frame.stamp)}});
  for (const Recording::Topic& topic : frame.recording->topics()) json["topics"].push_back(topic.name);
}

std::string frame_rows(const FrameInfo& frame) {
  std::string text;
  for (std::string_view label = "topics"; const Recording::Topic& topic : frame.recording->topics()) {
    const double seconds = static_cast<double>(topic.times.back() - topic.times.front()) / one_second;
    const std::size_t count = topic.times.size();
    text += row_of(std::exchange(label, ""),
                   count == 1 ? topic.name + ": 1 frame"
                              : fmt::format("{}: {} frames in {:.1f} s", topic.name, with_commas(count), seconds));
  }
  text +=
      row_of(frame.frames.size() > 1 ? "frames" : "frame", fmt::format("{} of {}", to_text(frame.frames), frame.topic));
  return text + row_of("sensor", frame.frame_id) + row_of("stamp", stamp_text(frame.stamp));
}

void add_report(Json& json, const Report& report) {
  json.update({{"points", report.points},
               {"finite", report.finite},
               {"kept", report.kept},
               {"withheld", report.withheld},
               {"backend", name_of(report.backend)},
               {"bounds", nullptr},
               {"fields", Json::array()},
               {"steps", Json::array()}});
  if (report.kept > 0) json["bounds"] = {{"min", box_of(report).min}, {"max", box_of(report).max}};
  for (const auto& [field, keys, holders] : report.fields) {
    Json entry{{"name", field.name}, {"type", name_of(field.encoding.type)}, {"min", nullptr}, {"max", nullptr}};
    for (std::size_t end = 0; end < 2 && !keys.empty(); ++end) {
      entry[end == 0 ? "min" : "max"] = number_of(field.encoding, end == 0 ? keys.low : keys.high);
      entry[end == 0 ? "min_point" : "max_point"] = {{"index", holders[end].source_index},
                                                     {"position", holders[end].position}};
    }
    json["fields"].push_back(entry);
  }
  for (const auto& [step, kept, findings, selected] : report.steps) {
    Json entry{{"step", step}, {"kept", kept}};
    if (selected) entry["selected"] = *selected;
    for (const Finding& finding : findings.values) entry[finding.key] = json_of(finding);
    json["steps"].push_back(entry);
  }
  if (!report.crs.name().empty()) json["crs"] = report.crs.name();
  const auto name = [](const std::optional<Unit>& unit) { return unit ? Json(unit->name) : Json(); };
  const auto epsg = report.crs.epsg();
  json["epsg"] = epsg ? Json(*epsg) : Json();
  json["units"] = {{"horizontal", name(report.crs.horizontal_unit())}, {"vertical", name(report.crs.vertical_unit())}};
  json["classes"] = Json::object();
  for (const auto& [code, points] : report.classes) json["classes"][std::to_string(code)] = points;
  if (report.frame) add_frames(json, *report.frame);
  if (report.delivery) add_delivery(json, *report.delivery);
}

}  // namespace

std::string class_rows(const Census& classes) {
  std::string text;
  for (std::string_view label = "classes"; const auto& [code, points] : classes)
    text += row_of(std::exchange(label, ""),
                   fmt::format("{:<4}{:<22}{:>13}", code, class_meaning(code), with_commas(points)));
  return text;
}

std::string kept_text(const Report& report) {
  return fmt::format("{}{} points", report.kept != report.points ? with_commas(report.kept) + " of " : "",
                     with_commas(report.points));
}

std::string line_of(const Report& report) {
  const Report::Delivery delivery = report.delivery.value_or(Report::Delivery{});
  std::string density;
  if (const auto& known = delivery.density) {
    const auto metric = per_square_metre(*known);
    density = fmt::format("{}/{}", measure_text(metric.value_or(known->value)), metric ? "m²" : "unit²");
  }
  const auto epsg = report.crs.epsg();
  const std::string crs = epsg ? fmt::format("EPSG:{}", *epsg) : report.crs.name();
  std::string line = fmt::format("{:>17}  {:>10}  {}  {}", kept_text(report), density, format_text(delivery),
                                 crs.empty() ? "no crs" : crs);
  if (!report.classes.empty()) line += fmt::format("  classes {}", fmt::join(std::views::keys(report.classes), ","));
  return line;
}

std::string text_of(const Report& report) {
  std::string text = printable(report.name) + "\n";
  const auto row = [&](std::string_view label, std::string_view value) { text += row_of(label, value); };
  if (report.frame) text += frame_rows(*report.frame);
  row("points", with_commas(report.points));
  if (report.finite != report.points) row("finite", with_commas(report.finite));
  for (const auto& [step, kept, findings, selected] : report.steps) {
    row("step", fmt::format("{} {} {}", step, selected ? "selects" : "keeps", with_commas(selected.value_or(kept))));
    for (const Finding& finding : findings.values) row("", to_text(finding));
  }
  row("kept", with_commas(report.kept));
  if (report.withheld > 0) row("withheld", with_commas(report.withheld));
  if (report.kept > 0) row("box", size_text(box_of(report)));
  if (!report.crs.name().empty()) row("crs", name_and_code(report.crs));
  if (const auto& unit = report.crs.horizontal_unit()) {
    const auto& up = report.crs.vertical_unit();
    row("units", up && up != unit ? fmt::format("{}, and z in {}", unit->name, up->name) : unit->name);
  }
  if (report.delivery) text += delivery_rows(*report.delivery);
  text += class_rows(report.classes);
  row("backend", name_of(report.backend));

  std::size_t width = 5;
  for (const FieldExtent& extent : report.fields) width = std::max(width, formats::label_of(extent.field).size());
  const auto cells = [](std::string_view value, std::string_view point) {
    return fmt::format("{:>20} {:>10}", value, point);
  };
  text += fmt::format("\n  {:<{}}  {:<8}{}{}\n", "field", width, "type", cells("min", "at point"),
                      cells("max", "at point"));
  for (const auto& [field, keys, holders] : report.fields) {
    text += fmt::format("  {:<{}}  {:<8}", printable(formats::label_of(field)), width, name_of(field.encoding.type));
    for (std::size_t end = 0; end < 2; ++end) {
      text += keys.empty() ? cells("-", "-")
                           : cells(value_text(field.encoding, end == 0 ? keys.low : keys.high),
                                   fmt::to_string(holders[end].source_index));
    }
    text += "\n";
  }
  return text;
}

std::string json_of(const Report* report, const JsonLabels& labels) {
  Json json = Json::object();
  for (const auto& [key, label] : labels) json[key] = std::visit([](const auto& value) { return Json(value); }, label);
  if (report != nullptr) add_report(json, *report);
  return without_controls(json.dump(-1, ' ', false, Json::error_handler_t::replace)) + "\n";
}

}  // namespace cloudsieve
