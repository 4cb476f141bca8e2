#include "cli/flags/flags.hpp"
#include "core/error.hpp"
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
  const auto show_rejected = [&steps] {
    if (steps.empty()) throw UsageError("--show-rejected must follow the step whose rejected points it shows");
    steps.back().shows_rejected = true;
  };
  in_order(app.add_flag_callback("--show-rejected", show_rejected, "Draw what the step before drops in red"));
  const auto add_recipe = [&steps, &options](const std::string& file) {
    options.recipes.emplace_back(file);
    std::ranges::move(read_recipe(file), std::back_inserter(steps));
  };
  in_order(app.add_option_function<std::string>("--recipe", add_recipe, "The steps saved in a file"))
      ->type_name("FILE.json");
}

}  // namespace cloudsieve
