#include "document/settings.hpp"

#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

constexpr std::string_view raster_names = "splat|points";
constexpr std::string_view box_style_names = "none|aligned|upright";
constexpr std::string_view background_names = "dark|light";

bool is_on(std::string_view value) { return choice_of("false|true", value) == 1; }

template <class Part, bool Part::* Member>
constexpr Setting<Part> switch_setting(std::string_view name, std::string_view help) {
  return {name, "", help, [](Part& part, std::string_view value) { part.*Member = is_on(value); },
          [](const Part& part) { return fmt::to_string(part.*Member); }};
}

template <class Part, auto Member, const std::string_view& Names>
constexpr Setting<Part> choice_setting(std::string_view name, std::string_view help) {
  return {name, Names, help,
          [](Part& part, std::string_view value) {
            part.*Member = static_cast<std::remove_reference_t<decltype(part.*Member)>>(choice_of(Names, value));
          },
          [](const Part& part) { return choices_in(Names)[static_cast<std::size_t>(part.*Member)]; }};
}

template <class Part, float Part::* Member, const std::array<float, 2>& Limits>
constexpr Setting<Part> number_setting(std::string_view name, std::string_view help) {
  return {name, "N", help,
          [](Part& part, std::string_view value) {
            const auto number = static_cast<float>(parse_number(value).value_or(NAN));
            if (!(number >= Limits[0] && number <= Limits[1]))
              throw UsageError("expected a number from {} to {}", Limits[0], Limits[1]);
            part.*Member = number;
          },
          [](const Part& part) { return fmt::to_string(part.*Member); }};
}

void set_range(Colours& colours, std::string_view value) {
  if (lower_case(value) == "auto") return colours.range.reset();
  const std::size_t colon = value.find(':');
  const auto low = parse_number(value.substr(0, colon));
  const auto high = colon == std::string_view::npos ? std::nullopt : parse_number(value.substr(colon + 1));
  if (!low || !high || *low > *high) throw UsageError("expected auto, or LO:HI with the lesser number first");
  colours.range = {static_cast<double>(*low), static_cast<double>(*high)};
}

std::string range_of(const Colours& colours) {
  return colours.range ? fmt::format("{}:{}", (*colours.range)[0], (*colours.range)[1]) : "auto";
}

constexpr std::array colour_table{
    Setting<Colours>{"color", "FIELD", "rgb, height, class or any field",
                     [](Colours& colours, std::string_view value) { colours.field = value; },
                     [](const Colours& colours) { return colours.field; }},
    switch_setting<Colours, &Colours::by_rank>("rank", "Spread the colour map evenly over the points"),
    Setting<Colours>{"color-range", "LO:HI|auto", "The values that the colour map spans", set_range, range_of},
    choice_setting<Colours, &Colours::map, colour_map_names>("color-map", "For a field other than the classes"),
    number_setting<Colours, &Colours::brightness, brightness_limits>("brightness", "Of rgb colours; default 1"),
    choice_setting<Colours, &Colours::tint, tint_names>("tint", "One colour for every point, to tell layers apart"),
};

constexpr std::array look_table{
    choice_setting<Look, &Look::background, background_names>("background", "Default dark"),
    number_setting<Look, &Look::point_scale, point_scale_limits>("point-size",
                                                                 "The default, 1, just closes the surface"),
    number_setting<Look, &Look::eye_dome, eye_dome_limits>("eye-dome",
                                                           "The lighting's strength; default 1, and 0 is unlit"),
    switch_setting<Look, &Look::smooth>("smooth", "Blend the points of each pixel"),
    switch_setting<Look, &Look::shaded>("shaded", "Light each point by its normal: the fields nx, ny and nz"),
    switch_setting<Look, &Look::ghost>("ghost", "Show the whole cloud faintly behind the kept points"),
    choice_setting<Look, &Look::raster, raster_names>("raster", "The compute rasteriser (the default), or GL_POINTS"),
    switch_setting<Look, &Look::box>("box", "Leave out the bounding box"),
    choice_setting<Look, &Look::cluster_boxes, box_style_names>("cluster-boxes", "Round each cluster; default aligned"),
    switch_setting<Look, &Look::dimensions>("dimensions", "Label the bounding box's sides"),
    switch_setting<Look, &Look::legend>("legend", "Say what the colours mean"),
    switch_setting<Look, &Look::axes>("axes", "Show the axis triad"),
    switch_setting<Look, &Look::scale_bar>("scale-bar", "Show a scale bar"),
};

}  // namespace

std::span<const Setting<Colours>> colour_settings() { return colour_table; }

std::span<const Setting<Look>> look_settings() { return look_table; }

std::vector<std::string> choices_in(std::string_view names) {
  std::vector<std::string> choices;
  for (const auto name : std::views::split(names, '|')) choices.emplace_back(name.begin(), name.end());
  return choices;
}

std::size_t choice_of(std::string_view names, std::string_view name) {
  const std::vector<std::string> choices = choices_in(names);
  const auto choice = std::ranges::find(choices, lower_case(name));
  if (choice == choices.end()) throw UsageError("expected {}", names);
  return choice - choices.begin();
}

}  // namespace cloudsieve
