#pragma once

#include <span>
#include <string>
#include <string_view>

#include "render/session.hpp"

namespace cloudsieve {

/// A row of the one table behind the look's flags and a session's "look".
struct Setting {
  std::string_view name;  ///< The flag without its dashes, and the key.
  std::string_view form;  ///< Of its value; empty for a switch, whose values are "true" and "false".
  std::string_view help;
  void (*set)(Session& session, std::string_view value);  ///< Throws a UsageError.
  std::string (*get)(const Session& session);
};

std::span<const Setting> settings();

/// The names of an enumeration's values, in their order, with a bar between.
inline constexpr std::string_view colour_map_names = "auto|lagoon|ember|grey|spectrum|balance";
inline constexpr std::string_view up_names = "z|y|x|-z|-y|-x";

/// The place of `name` among `names`, whatever its case, or a UsageError.
std::size_t choice_of(std::string_view names, std::string_view name);
std::vector<std::string> choices_in(std::string_view names);

}  // namespace cloudsieve
