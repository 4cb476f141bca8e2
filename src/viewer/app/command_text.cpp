#include "viewer/app/command_text.hpp"

#include <fmt/ranges.h>
#include <imgui.h>

#include "document/live_volume.hpp"
#include "document/references.hpp"
#include "document/session.hpp"
#include "formats/recording.hpp"
#include "pipeline/boxes.hpp"
#include "steps/against.hpp"
#include "steps/recipe.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

/// What gives these frames under --each: their folder, if it stands for just those files.
std::vector<std::string> names_for_each(const std::vector<std::string>& files) {
  if (files.size() == 1) return files;
  const std::string folder = std::filesystem::absolute(files[0]).parent_path();
  const auto is_all_of = [&](const auto& found) {
    const auto whole = [](const std::filesystem::path& file) { return absolute(file); };
    return std::ranges::equal(found, files, {}, whole, whole);
  };
  if (is_recording(files[0])) {
    if (is_all_of(files_of_recording(folder))) return {folder};
    throw Error("a command would take each of these files as a recording of its own; put them alone in a folder");
  }
  SavedLayer expanded{.files = {folder}};
  expand_folders(expanded);
  return is_all_of(expanded.files) ? std::vector{folder} : files;
}

/// The files, and how to read what is shown of them, or with `each` every frame.
std::string inputs_of(const SavedLayer& layer, bool each = false) {
  const std::span shown = layer.files_to_read();
  const std::vector<std::string> files = each ? names_for_each(layer.files) : std::vector(shown.begin(), shown.end());
  std::string words;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (std::ranges::count(layer.hidden, i) == 0) words += " " + shell_word(files[i]);
  }
  if (!layer.columns.empty()) words += " --columns " + shell_word(fmt::to_string(fmt::join(layer.columns, ",")));
  const FrameChoice choice = layer.read_options().choice;
  if (!choice.topic.empty()) words += " --topic " + shell_word(choice.topic);
  if (!choice.fixed_frame.empty()) words += " --fixed-frame " + shell_word(choice.fixed_frame);
  if (choice.drop_zero) words += " --drop-zero-range";
  if (each) return words + (layer.trail > 1 ? fmt::format(" --trail {}", layer.trail) : "") + " --each";
  return words + (choice.frames ? " --frame " + to_text(*choice.frames) : "");
}

std::string command_of(std::string_view name, const Layer& layer, std::string_view flags, std::span<const Step> steps) {
  return fmt::format("cloudsieve {}{}{}{}", name, inputs_of(layer.saved()), flags, steps_for_a_shell(steps));
}

std::string lengths_of(double cell, double fill) {
  return fmt::format(" --cell {}", cell) + (fill > 0 ? fmt::format(" --fill {}", fill) : "");
}

}  // namespace

std::string filter_command(const Layer& layer, const std::filesystem::path& output,
                           const std::filesystem::path& boxes) {
  if (!layer.frame) return command_of("filter", layer, " -o " + shell_word(output.native()), standalone_steps(layer));
  std::string flags = fmt::format(" -o {} --format {}", shell_word((output.parent_path() / output.stem()).native()),
                                  output.extension().native().substr(1));
  if (cluster_column(layer.pipeline->stack().final_schema())) flags += " --boxes " + shell_word(boxes.native());
  return fmt::format("cloudsieve filter{}{}{}", inputs_of(layer.saved(), /*each=*/true), flags,
                     steps_for_a_shell(standalone_steps(layer)));
}

std::string raster_command(const Layer& layer, const RasterSpec& spec, std::span<const Step> last_steps,
                           const std::filesystem::path& output) {
  std::string flags = " -o " + shell_word(output.native()) + lengths_of(spec.cell, spec.fill);
  if (spec.value != RasterSpec().value) flags += " --value " + shell_word(spec.value);
  if (spec.reduction != RasterSpec().reduction) flags += fmt::format(" --reduce {}", name_of(spec.reduction));
  std::vector<Step> steps = standalone_steps(layer);
  steps.insert(steps.end(), last_steps.begin(), last_steps.end());
  return command_of("raster", layer, flags, steps);
}

std::string volume_command(std::span<const LayerPtr> layers, const Layer& layer, const MarkedVolume& marked) {
  const VolumeSpec& spec = marked.spec;
  std::string flags = " --name " + shell_word(marked.name) + lengths_of(spec.cell, spec.fill);
  for (std::size_t i = 0; i < spec.outline.size(); ++i)
    flags += fmt::format("{}{}", i == 0 ? " --outline " : ",", fmt::join(spec.outline[i], ","));
  std::vector<Step> steps = standalone_steps(layer);
  // One that nothing follows would be taken for the base.
  while (!steps.empty() && (!steps.back().enabled || reference_of(steps.back()))) steps.pop_back();
  if (const Layer* base = base_of(layers, marked)) {
    steps.push_back(parse_step("against", standalone_reference(*base)));
  } else {
    flags += spec.base == Base::rim ? " --base rim" : fmt::format(" --base {}", spec.level);
  }
  return command_of("volume", layer, flags, steps);
}

Notice copy_command(const std::string& command) {
  ImGui::SetClipboardText(command.c_str());
  ui_report::note_clipboard(command);
  return {fmt::format("Copied: {:.600}{}", command, command.size() > 600 ? "…" : "")};
}

}  // namespace cloudsieve
