#include "steps/against.hpp"

#include <charconv>

#include "core/address.hpp"
#include "core/sample_name.hpp"
#include "formats/folder.hpp"
#include "steps/json.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view layer_prefix = "layer:";
constexpr std::string_view cloud_prefix = "cloud:";

std::optional<std::size_t> number_after(std::string_view prefix, std::string_view text) {
  if (!text.starts_with(prefix)) return std::nullopt;
  std::size_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, problem] = std::from_chars(text.data() + prefix.size(), end, number);
  return problem == std::errc{} && stop == end && number > 0 ? std::optional(number) : std::nullopt;
}

}  // namespace

bool is_lent(std::string_view text) { return layer_named(text) || number_after(cloud_prefix, text); }

std::string cloud_text(std::size_t number) { return fmt::format("{}{}", cloud_prefix, number); }

std::string layer_text(std::size_t id) { return fmt::format("{}{}", layer_prefix, id + 1); }

std::optional<std::size_t> layer_named(std::string_view text) {
  const auto number = number_after(layer_prefix, text);
  return number ? std::optional(*number - 1) : std::nullopt;
}

ReferenceFiles parse_reference(std::string_view text) {
  if (text.empty()) throw UsageError("expected the name of a point cloud");
  if (!is_spelt_out(text)) return {{std::string(text)}};
  try {
    const Json json = parse_json(text);
    require_keys(json, {"files", "columns", "steps"});
    ReferenceFiles reference{json.value("files", std::vector<std::string>{}),
                             json.value("columns", std::vector<std::string>{}),
                             steps_in(json.value("steps", Json::array()))};
    if (reference.files.empty()) throw Error(R"("files" must name a point cloud)");
    return reference;
  } catch (const Json::exception& error) {
    throw UsageError("{}", message_of(error));
  } catch (const Error& error) {
    throw UsageError("{}", error.what());
  }
}

std::string to_text(const ReferenceFiles& reference) {
  if (reference.files.size() == 1 && reference.columns.empty() && reference.steps.empty()) {
    const std::string& file = reference.files[0];
    return is_lent(file) || is_spelt_out(file) ? "./" + file : file;
  }
  Json json{{"files", reference.files}};
  if (!reference.columns.empty()) json["columns"] = reference.columns;
  for (const Step& step : reference.steps) {
    json["steps"].push_back(entry_of(step));
    // As text, so that a chain of references does not nest beyond what is read.
    if (reference_of(step)) json["steps"].back()[std::string(step.kind->name)] = step.argument;
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<std::string_view> reference_of(const Step& step) {
  if (step.values.empty() || step.kind->parameters[0].type != Parameter::Type::cloud) return std::nullopt;
  return step.argument;
}

std::vector<Step> with_files_renamed(std::vector<Step> steps,
                                     const std::function<std::string(const std::string&)>& rename) {
  for (Step& step : steps) {
    const auto text = reference_of(step);
    if (!text || is_lent(*text)) continue;
    ReferenceFiles reference = parse_reference(*text);
    for (std::string& file : reference.files) {
      if (names_sample(file)) continue;
      file = rename(file);
      if (names_sample(file)) file.insert(0, "./");
    }
    reference.steps = with_files_renamed(std::move(reference.steps), rename);
    step = with_argument(step, to_text(reference));
  }
  return steps;
}

std::vector<Step> read_in(const fs::path& folder, std::vector<Step> steps) {
  return with_files_renamed(std::move(steps), [&](const std::string& name) { return name_in_folder(folder, name); });
}

std::vector<Step> written_in(const fs::path& folder, std::vector<Step> steps) {
  return with_files_renamed(std::move(steps), [&](const std::string& name) { return name_from_folder(folder, name); });
}

std::vector<fs::path> files_referred_to(std::span<const Step> steps) {
  std::vector<fs::path> files;
  with_files_renamed({steps.begin(), steps.end()}, [&](const std::string& name) {
    std::ranges::copy(with_folders_listed({&name, 1}).files, std::back_inserter(files));
    return name;
  });
  return files;
}

void check_is_no_reference(const fs::path& output, std::span<const Step> steps) {
  for (const fs::path& file : files_referred_to(steps)) {
    if (std::error_code absent; fs::equivalent(output, file, absent))
      throw UsageError("{} would replace the reference {}; write to another file", output.string(), file.string());
  }
}

}  // namespace cloudsieve
