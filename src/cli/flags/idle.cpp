#include <fmt/format.h>

#include <algorithm>

#include "cli/flags/flags.hpp"
#include "document/session_file.hpp"
#include "pipeline/source.hpp"

namespace cloudsieve {

std::vector<std::string> idle_flags(const CLI::App& app, const Options& options) {
  std::vector<std::string> warnings;
  // The viewer's flags are accepted before any command's name.
  for (const CLI::App* command : app.get_subcommands()) {
    for (const CLI::Option* option : app.get_options()) {
      const std::string name = option->get_name();
      if (option->count() != 0 && !name.empty() && command->get_option_no_throw(name) == nullptr)
        warnings.push_back(fmt::format("{} was ignored, since it does not apply to {}", name, command->get_name()));
    }
  }
  const auto has_own_names = [](const std::string& file) { return names_sample(file) || names_json(file); };
  const auto file = std::ranges::find_if(options.files, has_own_names);
  if (!options.columns.empty() && file != options.files.end())
    warnings.push_back(fmt::format("--columns was ignored, since {} names its own fields", *file));
  return warnings;
}

std::vector<std::string> idle_frame_flags(const Options& options) {
  std::vector<std::string> warnings;
  if (options.choice != FrameChoice{} && std::ranges::any_of(options.files, names_sample))
    warnings.emplace_back("the choice of frames was ignored, since the sample has none");
  if (options.trail > 1 && !options.each && !options.frames_to_read())
    warnings.emplace_back("--trail was ignored, since no --frame was chosen for it to follow");
  return warnings;
}

}  // namespace cloudsieve
