#include "recipe/recipe.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "cloud/error.hpp"
#include "cloud/field.hpp"

namespace cloudsieve {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_recipe_bytes = std::size_t{4} << 20;
constexpr int max_recipe_depth = 8;

Json parse_json(const std::string& text) {
  // The library would let a repeated key replace the first without a word, and so lose a step.
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > max_recipe_depth) throw Error("nested more than {} deep", max_recipe_depth);
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second) {
      throw Error("{} stands twice in one pair of braces; give each step its own", value.dump());
    }
    return true;
  };
  try {
    return Json::parse(text, check, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error("{}", message.substr(message.find("] ") + 2));
  }
}

/// A number or a list of numbers may stand for its text.
std::string argument_in(const Json& value) {
  if (value.is_string()) return value;
  if (value == true) return "";
  const std::string text = value.dump();
  return value.is_array() ? text.substr(1, text.size() - 2) : text;
}

Step step_in(const Json& entry) {
  if (!entry.is_object()) throw Error(R"(expected a step such as {{"range": "z:0:10"}})");
  std::optional<Step> step;
  for (const auto& [key, value] : entry.items()) {
    if (key == "invert" || key == "enabled") {
      if (!value.is_boolean()) throw Error(R"("{}" must be true or false)", key);
    } else if (key != "note") {
      Step found = parse_step(lower_case(key), argument_in(value));
      if (step) throw Error(R"("{}" and "{}" are two steps; give each its own braces)", step->kind->name, key);
      step = std::move(found);
    }
  }
  if (!step) throw Error("it names no step");
  step->inverted = entry.value("invert", false);
  step->enabled = entry.value("enabled", true);
  return *step;
}

std::vector<Step> steps_in(const Json& recipe) {
  if (!recipe.is_object() || !recipe.contains("cloudsieve_recipe")) {
    throw Error(R"(this is not a recipe, which starts {{"cloudsieve_recipe": {}, "steps": [)", recipe_version);
  }
  if (recipe["cloudsieve_recipe"] != recipe_version) {
    throw Error("its version is {}, and this cloudsieve reads version {}", recipe["cloudsieve_recipe"].dump(),
                recipe_version);
  }
  for (const auto& [key, value] : recipe.items()) {
    if (key != "cloudsieve_recipe" && key != "steps" && key != "note") throw Error(R"(a recipe has no key "{}")", key);
  }
  if (!recipe.contains("steps") || !recipe["steps"].is_array()) throw Error(R"("steps" must be a list)");
  if (recipe["steps"].size() > max_steps) throw Error("a recipe may hold at most {} steps", max_steps);
  std::vector<Step> steps;
  for (const Json& entry : recipe["steps"]) {
    try {
      steps.push_back(step_in(entry));
    } catch (const Error& error) {
      throw Error("step {}: {}", steps.size() + 1, error.what());
    }
  }
  return steps;
}

}  // namespace

std::vector<Step> read_recipe(const std::filesystem::path& file) {
  try {
    std::ifstream stream(file, std::ios::binary);
    std::string text(max_recipe_bytes + 1, '\0');
    stream.read(text.data(), std::ssize(text));
    if (stream) throw Error("a recipe may be at most {} bytes long", with_commas(max_recipe_bytes));
    if (!stream.eof()) throw Error("{}", std::strerror(errno));
    text.resize(stream.gcount());
    return steps_in(parse_json(text));
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

std::string recipe_text(std::span<const Step> steps) {
  std::string lines;
  for (const Step& step : steps) {
    const Json argument = step.kind->argument.empty() ? Json(true) : Json(step.argument);
    lines += fmt::format(R"({}    {{"{}": {}{}{}}})", lines.empty() ? "\n" : ",\n", step.kind->name,
                         argument.dump(-1, ' ', false, Json::error_handler_t::replace),
                         step.inverted ? R"(, "invert": true)" : "", step.enabled ? "" : R"(, "enabled": false)");
  }
  return fmt::format("{{\n  \"cloudsieve_recipe\": {},\n  \"steps\": [{}\n  ]\n}}\n", recipe_version, lines);
}

std::string flags_of(std::span<const Step> steps) {
  std::string flags;
  for (const Step& step : steps) {
    if (!step.enabled) continue;
    flags += fmt::format(" --{}", step.kind->name);
    if (!step.kind->argument.empty()) flags += " " + shell_word(step.argument);
    if (step.inverted) flags += " --invert";
  }
  return flags;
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
