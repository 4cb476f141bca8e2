#include "steps/json.hpp"

#include <fmt/ranges.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>
#include <tuple>

#include "core/text.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

constexpr int max_depth = 8;
constexpr std::size_t max_keys = 256;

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
  Labels labels;
  for (const auto& [key, value] : entry.items()) {
    if (key == "invert" || key == "enabled") {
      if (!value.is_boolean()) throw Error(R"("{}" must be true or false)", key);
    } else if (key == "label-kept" || key == "label-rejected") {
      (key == "label-kept" ? labels.kept : labels.rejected) = parse_label(argument_in(value));
    } else if (key != "note") {
      const std::string name = lower_case(key);
      if (std::ranges::count(step_kinds(), name, &StepKind::name) == 0)
        throw Error(R"(there is no step "{}"; it is misspelt, or needs a later release of cloudsieve)", key);
      Step found = parse_step(name, argument_in(value));
      if (step) throw Error(R"("{}" and "{}" are two steps; give each its own braces)", step->kind->name, key);
      step = std::move(found);
    }
  }
  if (!step) throw Error("it names no step");
  step->inverted = entry.value("invert", false);
  step->enabled = entry.value("enabled", true);
  step->labels = std::move(labels);
  return *step;
}

}  // namespace

Json parse_json_file(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(max_json_bytes + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (stream) throw Error("a recipe or session may be at most {} bytes long", with_commas(max_json_bytes));
  if (!stream.eof()) throw Error("{}", std::strerror(errno));
  text.resize(stream.gcount());
  return parse_json(text);
}

Json parse_json(std::string_view text) {
  // The library would let a repeated key replace the first without a word, and so lose a step. This pass keeps nothing,
  // since with a callback the library searches all that it has kept after each object.
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    using enum Json::parse_event_t;
    if (depth > max_depth) throw Error("nested more than {} deep", max_depth);
    if (event == object_start) keys.emplace_back();
    if (event == object_end) keys.pop_back();
    if (event == key && !keys.back().insert(parsed.get<std::string>()).second)
      throw Error("{} stands twice in one pair of braces; give each step its own", parsed.dump());
    if (event == key && keys.back().size() > max_keys)
      throw Error("a pair of braces may hold at most {} keys", max_keys);
    return event == object_start || event == array_start || event == key;
  };
  try {
    std::ignore = Json::parse(text, check, true, true);
    return Json::parse(text, nullptr, true, true);
  } catch (const Json::exception& error) {
    throw Error("{}", message_of(error));
  }
}

std::string message_of(const Json::exception& error) {
  const std::string message = error.what();
  return message.substr(message.find("] ") + 2);
}

int require_version(const Json& json, std::string_view kind, int newest) {
  const std::string key = fmt::format("cloudsieve_{}", kind);
  if (!json.contains(key)) throw Error(R"(this is not a {}, which starts {{"{}": {},)", kind, key, newest);
  for (int version = 1; version <= newest; ++version) {
    if (json[key] == version) return version;
  }
  const bool is_later = json[key].is_number_integer() && json[key] > newest;
  throw Error("its version is {}, and this cloudsieve reads {}version {}{}", json[key].dump(),
              newest > 1 ? "up to " : "", newest, is_later ? "; open it with a later release" : "");
}

void require_keys(const Json& json, const std::vector<std::string_view>& keys) {
  if (!json.is_object()) throw Error("expected braces with the keys {}", fmt::join(keys, ", "));
  for (const auto& [key, value] : json.items()) {
    if (std::ranges::count(keys, key) == 0)
      throw Error(R"(there is no key "{}"; the keys are {})", key, fmt::join(keys, ", "));
  }
}

std::vector<Step> steps_in(const Json& list) {
  if (!list.is_array()) throw Error(R"("steps" must be a list)");
  if (list.size() > max_steps) throw Error("there may be at most {} steps", max_steps);
  std::vector<Step> steps;
  for (const Json& entry : list) {
    try {
      steps.push_back(step_in(entry));
    } catch (const Error& error) {
      throw Error("step {}: {}", steps.size() + 1, error.what());
    }
  }
  return steps;
}

Json entry_of(const Step& step) {
  Json entry{{step.kind->name, step.kind->form.empty() ? Json(true) : Json(step.argument)}};
  if (reference_of(step) && is_spelt_out(step.argument)) entry.front() = parse_json(step.argument);
  if (step.inverted) entry["invert"] = true;
  if (step.labels.kept) entry["label-kept"] = to_text(*step.labels.kept);
  if (step.labels.rejected) entry["label-rejected"] = to_text(*step.labels.rejected);
  if (!step.enabled) entry["enabled"] = false;
  return entry;
}

}  // namespace cloudsieve
