#include "cli/report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "scene/value_text.hpp"

namespace cloudsieve {
namespace {

using Json = nlohmann::ordered_json;

/// Plain integers stay integers, so that 64-bit ones lose nothing.
Json json_of(const Encoding& encoding, Key key) {
  if (is_float(encoding.type) || encoding.is_scaled()) return value_of(encoding, key);
  return is_signed_integer(encoding.type) ? Json(stored_as<std::int64_t>(encoding.type, key)) : Json(key);
}

}  // namespace

std::string text_report(Scene& scene) {
  const Numbers& numbers = scene.wait_for_numbers();
  const Cloud& cloud = scene.cloud();
  std::string text = cloud.header().name + "\n";
  const auto row = [&](std::string_view label, const std::string& value) {
    text += fmt::format("  {:<9}{}\n", label, value);
  };
  row("points", with_commas(cloud.layout().points));
  if (cloud.finite_points() != cloud.layout().points) row("finite", with_commas(cloud.finite_points()));
  for (std::size_t i = 0; i < scene.steps().size(); ++i) {
    row("step", fmt::format("{} keeps {}", to_text(scene.steps()[i]), with_commas(numbers.steps[i].kept)));
  }
  row("kept", with_commas(numbers.kept));
  if (numbers.bounds) row("box", size_text(*numbers.bounds));
  if (!cloud.header().crs.empty()) row("crs", cloud.header().crs);
  row("backend", std::string(name_of(cloud.engine().device->mode())));

  const std::vector<FieldExtent> extents = scene.field_extents();
  std::size_t width = 5;
  for (const FieldExtent& extent : extents) width = std::max(width, extent.field.name.size());
  const auto field_row = [&](std::string_view name, std::string_view type, std::string_view min, std::string_view max) {
    text += fmt::format("  {:<{}}  {:<8}{:>20} {:>20}\n", name, width, type, min, max);
  };
  text += "\n";
  field_row("field", "type", "min", "max");
  for (const auto& [field, keys] : extents) {
    field_row(field.name, name_of(field.encoding.type), keys.empty() ? "-" : value_text(field.encoding, keys.low),
              keys.empty() ? "-" : value_text(field.encoding, keys.high));
  }
  return text;
}

std::string json_report(Scene& scene) {
  const Numbers& numbers = scene.wait_for_numbers();
  const Cloud& cloud = scene.cloud();
  Json report{{"points", cloud.layout().points},
              {"finite", cloud.finite_points()},
              {"kept", numbers.kept},
              {"backend", name_of(cloud.engine().device->mode())},
              {"bounds", nullptr},
              {"fields", Json::array()},
              {"steps", Json::array()}};
  if (numbers.bounds) report["bounds"] = {{"min", numbers.bounds->min}, {"max", numbers.bounds->max}};
  for (const auto& [field, keys] : scene.field_extents()) {
    report["fields"].push_back({{"name", field.name},
                                {"type", name_of(field.encoding.type)},
                                {"min", keys.empty() ? Json() : json_of(field.encoding, keys.low)},
                                {"max", keys.empty() ? Json() : json_of(field.encoding, keys.high)}});
  }
  for (std::size_t i = 0; i < scene.steps().size(); ++i) {
    report["steps"].push_back({{"step", to_text(scene.steps()[i])}, {"kept", numbers.steps[i].kept}});
  }
  if (!cloud.header().crs.empty()) report["crs"] = cloud.header().crs;
  return report.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cloudsieve
