#pragma once

#include <span>
#include <string>
#include <string_view>

#include "document/layer.hpp"

namespace cloudsieve {

/// A row of the tables behind the look's flags, a session's "look" and the library's settings.
template <class Part>
struct Setting {
  std::string_view name;  ///< The flag without its dashes, and the key.
  std::string_view form;  ///< Of its value; empty for a switch, whose values are "true" and "false".
  std::string_view help;
  void (*set)(Part& part, std::string_view value);  ///< Throws a UsageError.
  std::string (*get)(const Part& part);
};

/// What each layer has for itself, and what they all share.
std::span<const Setting<Colours>> colour_settings();
std::span<const Setting<Look>> look_settings();

/// The names of an enumeration's values, in their order, with a bar between.
inline constexpr std::string_view colour_map_names = "auto|lagoon|ember|grey|spectrum|balance|viridis|turbo";
inline constexpr std::string_view tint_names = "none|teal|orange|violet|green|pink|grey";
inline constexpr std::string_view up_names = "z|y|x|-z|-y|-x";

/// The place of `name` among `names`, whatever its case, or a UsageError.
std::size_t choice_of(std::string_view names, std::string_view name);
std::vector<std::string> choices_in(std::string_view names);

}  // namespace cloudsieve
