#include <fmt/ranges.h>

#include "cli/flags/flags.hpp"
#include "core/error.hpp"
#include "steps/matrix_file.hpp"
#include "steps/recipe.hpp"

namespace cloudsieve {

void add_steps(CLI::App& app, Options& options) {
  std::vector<Step>& steps = options.steps;
  const auto in_order = [](CLI::Option* option) {
    return option->trigger_on_parse()->group("STEPS, in the order given");
  };
  for (const StepKind* row : step_kinds()) {
    const StepKind& kind = *row;
    const auto append = [&steps, &kind](const std::string& text) { steps.push_back(parse_step(kind, text)); };
    const std::string flag = fmt::format("--{}", kind.name);
    const std::string help(kind.help);
    in_order(kind.form.empty()
                 ? app.add_flag_callback(
                       flag, [append] { append(""); }, help)
                 : app.add_option_function<std::string>(flag, append, help)->type_name(std::string(kind.form)));
  }
  const auto invert = [&steps] {
    if (steps.empty()) throw UsageError("--invert must follow the step that it inverts");
    steps.back().inverted = !steps.back().inverted;
  };
  in_order(app.add_flag_callback("--invert", invert, "Make the step before keep what it would drop"));
  const auto add_label = [&](const std::string& flag, std::optional<Label> Labels::* side, const char* help) {
    const auto label = [&steps, flag, side](const std::string& text) {
      if (steps.empty()) throw UsageError("{} must follow the step whose points it labels", flag);
      if (steps.back().labels.*side) throw UsageError("{} follows --{} twice", flag, steps.back().kind->name);
      try {
        steps.back().labels.*side = parse_label(text);
      } catch (const UsageError& error) {
        throw UsageError("{}: {}", flag, error.what());
      }
    };
    in_order(app.add_option_function<std::string>(flag, label, help))->type_name("CLASS[:FROM,...]");
  };
  add_label(
      "--label-kept", &Labels::kept,
      "Make the step before drop nothing, and give CLASS to the points that it would keep, if theirs is among FROM");
  add_label("--label-rejected", &Labels::rejected, "The same for the points that it would drop");
  const auto show_rejected = [&steps] {
    if (steps.empty()) throw UsageError("--show-rejected must follow the step whose rejected points it shows");
    steps.back().shows_rejected = true;
  };
  in_order(app.add_flag_callback("--show-rejected", show_rejected, "Draw what the step before drops in red"));
  const auto add_matrix = [&steps, &options](const std::string& file) {
    options.recipes.emplace_back(file);
    steps.push_back(parse_step("matrix", fmt::to_string(fmt::join(read_matrix(file), ","))));
  };
  in_order(app.add_option_function<std::string>("--matrix-file", add_matrix, "--matrix, with the numbers in a file"))
      ->type_name("FILE");
  const auto add_recipe = [&steps, &options](const std::string& file) {
    options.recipes.emplace_back(file);
    std::ranges::move(read_recipe(file, options.addresses), std::back_inserter(steps));
  };
  in_order(app.add_option_function<std::string>("--recipe", add_recipe, "The steps saved in a file"))
      ->type_name("FILE.json");
}

}  // namespace cloudsieve
