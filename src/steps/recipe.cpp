#include "steps/recipe.hpp"

#include "core/text.hpp"
#include "steps/against.hpp"
#include "steps/json.hpp"

namespace cloudsieve {
namespace {

std::filesystem::path folder_of(const std::filesystem::path& file) {
  std::error_code unnamed;
  return weakly_canonical(absolute(file), unnamed).parent_path();
}

}  // namespace

std::vector<Step> read_recipe(const std::filesystem::path& file, Addresses addresses) {
  std::vector<Step> steps = read_json(file, [&](const Json& recipe) {
    require_version(recipe, "recipe", recipe_version);
    require_keys(recipe, {"cloudsieve_recipe", "steps", "note"});
    return read_in(folder_of(file), steps_in(recipe.value("steps", Json())));
  });
  if (addresses == Addresses::refused) refuse_addresses(file, files_referred_to(steps));
  return steps;
}

std::string recipe_text(std::span<const Step> steps) {
  std::string lines;
  for (const Step& step : steps) {
    const Json entry = entry_of(step);
    lines += lines.empty() ? "\n    " : ",\n    ";
    for (const auto& [key, value] : entry.items()) {
      lines += fmt::format(R"({}"{}": {})", key == step.kind->name ? "{" : ", ", key,
                           value.dump(-1, ' ', false, Json::error_handler_t::replace));
    }
    lines += "}";
  }
  std::string text =
      fmt::format("{{\n  \"cloudsieve_recipe\": {},\n  \"steps\": [{}\n  ]\n}}\n", recipe_version, lines);
  if (text.size() > max_json_bytes)
    throw Error("a recipe may be at most {} bytes long; save the points instead", with_commas(max_json_bytes));
  return text;
}

std::string recipe_text_for(const std::filesystem::path& file, std::vector<Step> steps) {
  for (const Step& step : steps) {
    if (step.enabled && reference_of(step) && is_lent(step.argument))
      throw UsageError("a recipe cannot hold a reference that is only in memory; write its points, and name that file");
  }
  return recipe_text(written_in(folder_of(file), std::move(steps)));
}

std::string flags_of(std::span<const Step> steps) {
  std::string flags;
  for (const Step& step : steps) {
    if (!step.enabled) continue;
    flags += fmt::format(" --{}", step.kind->name);
    if (!step.kind->form.empty()) flags += " " + shell_word(step.argument);
    if (step.inverted) flags += " --invert";
    if (step.labels.kept) flags += " --label-kept " + to_text(*step.labels.kept);
    if (step.labels.rejected) flags += " --label-rejected " + to_text(*step.labels.rejected);
  }
  return flags;
}

std::string steps_for_a_shell(std::span<const Step> steps) {
  // Linux takes no argument of 128 KiB, and `sh -c` makes the whole command one.
  constexpr std::size_t longest_flags = 100'000;
  std::string flags = flags_of(steps);
  if (flags.size() <= longest_flags) return flags;
  return fmt::format(" --recipe /dev/stdin <<'END'\n{}END\n", recipe_text(steps));
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-+.,:/").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace cloudsieve
