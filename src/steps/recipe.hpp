#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/address.hpp"
#include "steps/step.hpp"

namespace cloudsieve {

inline constexpr int recipe_version = 1;

/// Throws an Error that names the file and the line or the step.
std::vector<Step> read_recipe(const std::filesystem::path& file, Addresses addresses = Addresses::refused);

/// JSON, with a line for each step.
std::string recipe_text(std::span<const Step> steps);
/// The same for this file, in whose folder it finds the references that lie there. Throws a UsageError for one that is
/// in no file.
std::string recipe_text_for(const std::filesystem::path& file, std::vector<Step> steps);

/// The flags of the steps that are switched on, quoted for a POSIX shell, each after a space.
std::string flags_of(std::span<const Step> steps);

/// For the end of a command: those flags, or if they are longer than a command may be, a recipe on standard input.
std::string steps_for_a_shell(std::span<const Step> steps);

/// `text` as one word for a POSIX shell.
std::string shell_word(std::string_view text);

}  // namespace cloudsieve
