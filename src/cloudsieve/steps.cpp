#include "cloudsieve/steps.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "cloudsieve/detail/translation.hpp"
#include "formats/output_file.hpp"
#include "steps/recipe.hpp"

namespace cloudsieve::v1 {

using namespace detail;

std::vector<engine::Step> detail::parsed(std::span<const Step> steps) {
  std::vector<engine::Step> result;
  for (const Step& step : steps) {
    result.push_back(parse_step(step.name, step.argument));
    result.back().inverted = step.inverted;
    result.back().enabled = step.enabled;
    if (!step.label_kept.empty()) result.back().labels.kept = parse_label(step.label_kept);
    if (!step.label_rejected.empty()) result.back().labels.rejected = parse_label(step.label_rejected);
  }
  return result;
}

std::vector<Step> detail::spelled(std::span<const engine::Step> steps) {
  const auto text_of = [](const std::optional<Label>& label) { return label ? to_text(*label) : ""; };
  std::vector<Step> result;
  for (const engine::Step& step : steps) {
    result.push_back({std::string(step.kind->name), step.argument, step.inverted, step.enabled,
                      text_of(step.labels.kept), text_of(step.labels.rejected)});
  }
  return result;
}

Step range(const std::string& field, double low, double high) {
  return {"range", fmt::format("{}:{}:{}", field, low == -INFINITY ? "" : fmt::to_string(low),
                               high == INFINITY ? "" : fmt::to_string(high))};
}

Step transform(const std::array<double, 16>& matrix) { return {"matrix", fmt::to_string(fmt::join(matrix, ","))}; }

void check(const Step& step) {
  translating([&] { parsed({&step, 1}); });
}

std::vector<Step> read_recipe(const std::filesystem::path& file) {
  return translating([&] { return spelled(engine::read_recipe(file)); });
}

std::vector<Step> read_recipe_with_addresses(const std::filesystem::path& file) {
  return translating([&] { return spelled(engine::read_recipe(file, Addresses::allowed)); });
}

void write_recipe(const std::vector<Step>& steps, const std::filesystem::path& file, bool force) {
  translating([&] {
    const std::string text = recipe_text_for(file, parsed(steps));
    OutputFile output(file, force);
    output.write(text);
    output.commit();
  });
}

}  // namespace cloudsieve::v1
