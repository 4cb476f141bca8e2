#include "render/settings.hpp"

#include <ranges>

#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

constexpr std::string_view raster_names = "splat|points";
constexpr std::string_view background_names = "dark|light";

bool is_on(std::string_view value) { return choice_of("false|true", value) == 1; }

template <bool Look::* Member>
constexpr Setting look_switch(std::string_view name, std::string_view help) {
  return {name, "", help, [](Session& session, std::string_view value) { session.look.*Member = is_on(value); },
          [](const Session& session) { return fmt::to_string(session.look.*Member); }};
}

template <auto Member, const std::string_view& Names>
constexpr Setting look_choice(std::string_view name, std::string_view help) {
  return {name, Names, help,
          [](Session& session, std::string_view value) {
            auto& member = session.look.*Member;
            member = static_cast<std::remove_reference_t<decltype(member)>>(choice_of(Names, value));
          },
          [](const Session& session) { return choices_in(Names)[static_cast<std::size_t>(session.look.*Member)]; }};
}

template <float Look::* Member, const std::array<float, 2>& Limits>
constexpr Setting look_number(std::string_view name, std::string_view help) {
  return {name, "N", help,
          [](Session& session, std::string_view value) {
            const auto number = static_cast<float>(parse_number(value).value_or(NAN));
            if (!(number >= Limits[0] && number <= Limits[1]))
              throw UsageError("expected a number from {} to {}", Limits[0], Limits[1]);
            session.look.*Member = number;
          },
          [](const Session& session) { return fmt::to_string(session.look.*Member); }};
}

void set_colour_range(Session& session, std::string_view value) {
  if (lower_case(value) == "auto") return session.colour_range.reset();
  const std::size_t colon = value.find(':');
  const auto low = parse_number(value.substr(0, colon));
  const auto high = colon == std::string_view::npos ? std::nullopt : parse_number(value.substr(colon + 1));
  if (!low || !high || *low > *high) throw UsageError("expected auto, or LO:HI with the lesser number first");
  session.colour_range = {static_cast<double>(*low), static_cast<double>(*high)};
}

std::string colour_range_of(const Session& session) {
  return session.colour_range ? fmt::format("{}:{}", (*session.colour_range)[0], (*session.colour_range)[1]) : "auto";
}

constexpr std::array table{
    Setting{"color", "FIELD", "rgb, height, class or any field",
            [](Session& session, std::string_view value) { session.colour = value; },
            [](const Session& session) { return session.colour; }},
    Setting{"rank", "", "Spread the colour map evenly over the points",
            [](Session& session, std::string_view value) { session.by_rank = is_on(value); },
            [](const Session& session) { return fmt::to_string(session.by_rank); }},
    Setting{"color-range", "LO:HI|auto", "The values that the colour map spans", set_colour_range, colour_range_of},
    look_choice<&Look::colour_map, colour_map_names>("color-map", "For a field other than the classes"),
    look_number<&Look::brightness, brightness_limits>("brightness", "Of rgb colours; default 1"),
    look_choice<&Look::background, background_names>("background", "Default dark"),
    look_number<&Look::point_scale, point_scale_limits>("point-size", "The default, 1, just closes the surface"),
    look_number<&Look::eye_dome, eye_dome_limits>("eye-dome", "The lighting's strength; default 1, and 0 is unlit"),
    look_switch<&Look::smooth>("smooth", "Blend the points of each pixel"),
    look_switch<&Look::ghost>("ghost", "Show the whole cloud faintly behind the kept points"),
    look_choice<&Look::raster, raster_names>("raster", "The compute rasteriser (the default), or GL_POINTS"),
    look_switch<&Look::box>("box", "Leave out the bounding box"),
    look_switch<&Look::dimensions>("dimensions", "Label the bounding box's sides"),
    look_switch<&Look::legend>("legend", "Say what the colours mean"),
    look_switch<&Look::axes>("axes", "Show the axis triad"),
    look_switch<&Look::scale_bar>("scale-bar", "Show a scale bar"),
};

}  // namespace

std::span<const Setting> settings() { return table; }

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
