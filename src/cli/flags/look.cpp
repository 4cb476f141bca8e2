#include <cmath>

#include "cli/flags/flags.hpp"
#include "core/error.hpp"
#include "document/settings.hpp"

namespace cloudsieve {
namespace {

constexpr const char* look_group = "LOOK, where each switch has a --no- form";
constexpr std::string_view view_names = "iso|top|front|side|sensor";

Size parse_size(const std::string& text) {
  const auto side = [&](const std::string& digits) {
    const auto number = parse_number(digits);
    if (!number || *number < 1 || *number > max_image_side || *number != std::trunc(*number)) {
      throw UsageError("--size {}: expected WxH, such as 1920x1080, with sides from 1 to {}", text, max_image_side);
    }
    return static_cast<int>(*number);
  };
  const std::size_t cross = text.find_first_of("xX");
  return {side(text.substr(0, cross)), side(cross == std::string::npos ? "" : text.substr(cross + 1))};
}

}  // namespace

void add_look(CLI::App& app, const Options& options, Changes& changes) {
  const auto add = [&](std::string_view name, std::string_view form, std::string_view help, const auto& set) {
    const std::string flag = fmt::format("--{}", name);
    const auto note = [&changes, &options, flag, set](const std::string& value) {
      changes.emplace_back(options.layers.size(), [flag, set, value](Session& session, SavedLayer& layer) {
        try {
          set(session, layer, value);
        } catch (const UsageError& error) {
          throw UsageError("{} {}: {}", flag, value, error.what());
        }
      });
    };
    if (!form.empty()) {
      app.add_option_function<std::string>(flag, note, std::string(help))
          ->trigger_on_parse()
          ->type_name(std::string(form))
          ->group(look_group);
      return;
    }
    // --box is a step, so that switch has only its other form.
    const bool is_box = name == "box";
    const auto add_switch = [&](const std::string& spelling, const char* value, bool is_listed) {
      CLI::Option* option = app.add_flag_callback(spelling, [note, value] { note(value); }, std::string(help));
      option->trigger_on_parse()->group(is_listed ? look_group : "");
    };
    if (!is_box) add_switch(flag, "true", true);
    add_switch(fmt::format("--no-{}", name), "false", is_box);
  };
  for (const auto& [name, form, help, set, get] : colour_settings()) {
    add(name, form, help,
        [set = set](Session& /*session*/, SavedLayer& layer, std::string_view value) { set(layer.colours, value); });
  }
  for (const auto& [name, form, help, set, get] : look_settings()) {
    add(name, form, help,
        [set = set](Session& session, SavedLayer& /*layer*/, std::string_view value) { set(session.look, value); });
  }
  add("view", view_names, "Where to look from; top, front and side are orthographic",
      [](Session& session, SavedLayer& /*layer*/, std::string_view value) {
        session.view = static_cast<View>(choice_of(view_names, value));
        session.is_view_given = true;
        session.camera.reset();
      });
  add("up", up_names, "The axis that points at the sky",
      [](Session& session, SavedLayer& /*layer*/, std::string_view value) {
        session.up = static_cast<Up>(choice_of(up_names, value));
        session.is_up_given = true;
        session.camera.reset();
      });
  add("perspective", "", "Whatever the view's own projection is",
      [](Session& session, SavedLayer& /*layer*/, std::string_view value) { session.perspective = value == "true"; });
}

void add_size(CLI::App& app, Options& options) {
  app.add_option_function<std::string>(
         "--size", [&options](const std::string& text) { options.size = parse_size(text); }, "Default 1920x1080")
      ->type_name("WxH");
}

}  // namespace cloudsieve
