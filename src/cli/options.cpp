#include "cli/options.hpp"

#include <CLI/CLI.hpp>
#include <cmath>

#include "core/error.hpp"
#include "formats/format.hpp"
#include "render/session_file.hpp"
#include "render/settings.hpp"
#include "steps/recipe.hpp"

namespace cloudsieve {
namespace {

constexpr const char* look_group = "LOOK, where each switch has a --no- form";
constexpr std::string_view view_names = "iso|top|front|side";
constexpr std::string_view backend_names = "auto|cuda|cuda-copy|cpu";

constexpr std::array<std::optional<Backend>, 4> backends{std::nullopt, Backend::cuda, Backend::cuda_copy, Backend::cpu};

/// The look's flags wait until it is known what they change.
using Changes = std::vector<std::function<void(Session&)>>;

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

void add_backend(CLI::App& app, Options& options) {
  const auto choose = [&options](const std::string& name) {
    try {
      options.backend = backends[choice_of(backend_names, name)];
    } catch (const UsageError& error) {
      throw UsageError("--backend {}: {}", name, error.what());
    }
  };
  app.add_option_function<std::string>("--backend", choose, "Where to compute; auto takes the best that runs here")
      ->type_name(std::string(backend_names));
}

CLI::Option* add_files(CLI::App& app, Options& options) {
  app.add_option("--columns", options.columns, "Names for the columns of a file that has none")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("x,y,z,...");
  return app.add_option("FILE", options.files, "Point clouds, opened as one; or `sample`, or `sample:N` for N points")
      ->type_name("");
}

void add_steps(CLI::App& app, Options& options) {
  std::vector<Step>& steps = options.steps;
  const auto in_order = [](CLI::Option* option) {
    return option->trigger_on_parse()->group("STEPS, in the order given");
  };
  for (const StepKind& kind : step_kinds()) {
    const auto append = [&steps, &kind](const std::string& text) { steps.push_back(parse_step(kind.name, text)); };
    const std::string flag = fmt::format("--{}", kind.name);
    const std::string help(kind.help);
    in_order(kind.argument.empty()
                 ? app.add_flag_callback(
                       flag, [append] { append(""); }, help)
                 : app.add_option_function<std::string>(flag, append, help)->type_name(std::string(kind.argument)));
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
  const auto add_recipe = [&steps](const std::string& file) {
    std::ranges::move(read_recipe(file), std::back_inserter(steps));
  };
  in_order(app.add_option_function<std::string>("--recipe", add_recipe, "The steps saved in a file"))
      ->type_name("FILE.json");
}

void add_output(CLI::App& app, Options& options) {
  std::vector<std::string> endings = formats::written_endings();
  for (std::string& ending : endings) ending.erase(0, 1);
  app.add_option("-o,--output", options.output,
                 "Ends in " + formats::written_endings_in_words() + "; with --each, a folder")
      ->required()
      ->type_name("OUT");
  app.add_flag("--force", options.write.force, "Replace files that exist");
  CLI::Option* indices =
      app.add_option("--indices", options.write.indices, "Also write the kept points' source indices, as text or .npy")
          ->type_name("FILE");
  app.add_flag("--keep-organized", options.write.keep_organized, "Keep a PCD's grid, with NaN for dropped points");
  app.add_flag("--scores", options.snapshot.scores, "Also write the fields that --sor and --radius make");
  app.add_option_function<int>(
         "--mark", [&options](int mark) { options.snapshot.mark = mark; },
         "Give rejected points this class instead of dropping them")
      ->check(CLI::Range(0, 255))
      ->type_name("CLASS")
      ->excludes(indices);
  CLI::Option* each = app.add_flag("--each", options.each, "Filter each file by itself, and print a JSON line for it")
                          ->excludes(indices);
  app.add_flag("--resume", options.resume, "Skip the files whose output exists")->needs(each);
  app.add_option("--format", options.format, "The outputs' ending; by default the input's")
      ->check(CLI::IsMember(endings))
      ->needs(each);
}

void add_look(CLI::App& app, Changes& changes) {
  const auto add = [&](std::string_view name, std::string_view form, std::string_view help, const auto& set) {
    const std::string flag = fmt::format("--{}", name);
    const auto note = [&changes, flag, set](const std::string& value) {
      changes.emplace_back([=](Session& session) {
        try {
          set(session, value);
        } catch (const UsageError& error) {
          throw UsageError("{} {}: {}", flag, value, error.what());
        }
      });
    };
    if (!form.empty()) {
      app.add_option_function<std::string>(flag, note, std::string(help))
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
  for (const Setting& setting : settings()) add(setting.name, setting.form, setting.help, setting.set);
  add("view", view_names, "Where to look from; all but iso are orthographic",
      [](Session& session, std::string_view value) {
        session.view = static_cast<View>(choice_of(view_names, value));
        session.camera.reset();
      });
  add("up", up_names, "The axis that points at the sky", [](Session& session, std::string_view value) {
    session.up = static_cast<Up>(choice_of(up_names, value));
    session.camera.reset();
  });
  add("perspective", "", "Whatever the view's own projection is",
      [](Session& session, std::string_view value) { session.perspective = value == "true"; });
}

/// Opens the session or the folders that the viewer or `render` is given, and then makes the flags' changes.
void finish_session(Options& options, const Changes& changes, bool as_frames) {
  Session checked;
  for (const auto& change : changes) change(checked);
  if (options.command == Command::view) options.look = viewer_look;
  if (options.command == Command::view || options.command == Command::render) {
    if (std::ranges::any_of(options.files, names_json)) {
      if (options.files.size() > 1) throw UsageError("a session opens alone, and a recipe goes after --recipe");
      Session session = read_session(options.files[0]);
      session.steps.insert(session.steps.end(), options.steps.begin(), options.steps.end());
      static_cast<Session&>(options) = std::move(session);
    } else {
      expand_folders(options);
    }
  } else if (std::ranges::any_of(options.files, names_json)) {
    throw UsageError("only the viewer and render open a session, and a recipe goes after --recipe");
  }
  if (as_frames && !options.files.empty()) options.frame = options.frame.value_or(0);
  for (const auto& change : changes) change(options);
}

void add_size(CLI::App& app, Options& options) {
  app.add_option_function<std::string>(
         "--size", [&options](const std::string& text) { options.size = parse_size(text); }, "Default 1920x1080")
      ->type_name("WxH");
}

void add_bench(CLI::App& app, Options& options, Changes& changes) {
  add_files(app, options);
  add_steps(app, options);
  app.add_option("--points", options.points, "The sample's size; or the size to tile FILE to")->type_name("N");
  app.add_option("--frames", options.frames, "How many to time; default 300")->check(CLI::Range(1, 1'000'000));
  app.add_option("--slider", options.slider, "The field whose threshold moves, or `none`; default z")
      ->type_name("FIELD");
  app.add_flag("--orbit", options.orbit, "Move the camera too");
  app.add_flag("--panel", options.panel, "Copy the panel's numbers to the host, as the viewer does");
  app.add_flag("--baseline", options.baseline, "Also time 10 frames of copy_if, minmax_element and readback");
  add_size(app, options);
  add_look(app, changes);
}

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  Options options;
  Changes changes;
  bool as_frames = false;
  CLI::App app(
      "View a point cloud, drag thresholds, and see the survivors and their box in the same frame.\n"
      "With no command, opens the viewer; with no file, on the built-in sample.",
      "cloudsieve");
  app.set_version_flag("--version", "cloudsieve " CLOUDSIEVE_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Exit status: 0 done, 1 bad input or failure, 2 wrong usage, 3 the picture differs from --reference.");
  add_backend(app, options);
  add_files(app, options);
  app.add_flag("--as-frames", as_frames, "Show the files one after another, not together");
  add_steps(app, options);
  add_look(app, changes);

  const auto add_command = [&](const char* name, Command command, const char* help) -> CLI::App& {
    CLI::App& sub = *app.add_subcommand(name, help)->callback([&options, command] { options.command = command; });
    add_backend(sub, options);
    return sub;
  };
  const auto add_json = [&](CLI::App& sub) { sub.add_flag("--json", options.json, "Print JSON"); };

  CLI::App& info = add_command("info", Command::info, "Count the kept points, and give their box and fields");
  add_files(info, options)->required();
  add_steps(info, options);
  add_json(info);

  CLI::App& filter = add_command("filter", Command::filter, "Write the kept points to a file");
  add_files(filter, options)->required();
  add_steps(filter, options);
  add_output(filter, options);
  add_json(filter);

  CLI::App& render = add_command("render", Command::render, "Draw to a PNG, with no window");
  add_files(render, options);
  add_steps(render, options);
  render.add_option("-o,--output", options.output, "The picture")->required()->type_name("OUT.png");
  render.add_option("--reference", options.reference, "Exit with 3, and write OUT.diff.png, if the picture differs")
      ->type_name("REF.png");
  add_size(render, options);
  add_look(render, changes);

  CLI::App& bench = add_command("bench", Command::bench, "Time the viewer's frames while a slider moves");
  add_bench(bench, options, changes);
  add_json(bench);

  add_command("doctor", Command::doctor, "Say which mode runs here, why, and how to get a better one");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}; see --help", error.what());
  }
  finish_session(options, changes, as_frames);
  return options;
}

}  // namespace cloudsieve
