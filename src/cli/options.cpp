#include "cli/options.hpp"

#include "cli/flags/flags.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "document/references.hpp"
#include "document/session_file.hpp"

namespace cloudsieve {
namespace {

/// Puts the layers of the session that is the first layer's file in that layer's place. The last gains its steps.
void open_session(Options& options) {
  if (options.layers[0].files.size() > 1) throw UsageError("a session opens alone, and a recipe goes after --recipe");
  Session session = read_session(options.layers[0].files[0], options.addresses);
  std::ranges::copy(options.layers[0].steps, std::back_inserter(session.layers.back().steps));
  session.layers.insert(session.layers.end(), options.layers.begin() + 1, options.layers.end());
  static_cast<Session&>(options) = std::move(session);
}

/// Opens the session or the folders that the viewer or `render` is given, and then makes the flags' changes.
void finish_session(Options& options, const Changes& changes) {
  Options checked;
  for (const Change& change : changes) change.make(checked, checked);
  options.layers.push_back(options);
  const std::size_t given = options.layers.size();
  const bool draws = options.command == Command::view || options.command == Command::render;
  const auto has_json = [](const SavedLayer& layer) { return std::ranges::any_of(layer.files, names_json); };
  if (!draws && has_json(options))
    throw UsageError("only the viewer and render open a session, and a recipe goes after --recipe");
  if (std::any_of(options.layers.begin() + 1, options.layers.end(), has_json))
    throw UsageError("a session goes before any --layer, and a recipe after --recipe");

  if (options.command == Command::view) options.look = viewer_look;
  for (SavedLayer& layer : options.layers) {
    print_warnings(expand_folders(layer));
    // Where nothing plays, a folder is one cloud, and a recording is its first frame with a notice.
    if (!draws) layer.frame.reset();
  }
  const bool has_session = has_json(options.layers[0]);
  if (has_session) open_session(options);
  if (!has_session) refer_to_layers(options.layers);
  if (options.layers.size() > max_layers) throw UsageError("there may be at most {} layers", max_layers);
  for (const Change& change : changes)
    change.make(options, options.layers[options.layers.size() - given + change.layer]);
  check_references(options.layers);
  static_cast<SavedLayer&>(options) = options.layers[0];
}

/// The shell has made several words of `--against tiles/*.laz`, and all but the first would join the input.
void refuse_files_after_reference(const CLI::App& command) {
  bool has_files = false;
  std::string latest;
  for (const CLI::Option* option : command.parse_order()) {
    const std::string name = option->get_name();
    if (name == "FILE" && has_files && latest == "--against") {
      throw UsageError(R"(--against takes one name, and more follow it; give their folder, or '{}')",
                       R"({"files": ["a.laz", "b.laz"]})");
    }
    has_files |= name == "FILE";
    latest = name;
  }
}

void add_bench(CLI::App& app, Options& options, Changes& changes) {
  add_files(app, options);
  add_layer(app, options);
  add_frames(app, options, changes);
  add_steps(app, options);
  app.add_option("--points", options.bench.points, "The sample's size; or the size to tile FILE to")->type_name("N");
  app.add_option("--frames", options.bench.frames, "How many to time; default 300")->check(CLI::Range(1, 1'000'000));
  app.add_option("--slider", options.bench.slider, "The field whose threshold moves, or `none`; default z")
      ->type_name("FIELD");
  app.add_flag("--orbit", options.bench.orbit, "Move the camera too");
  app.add_flag("--panel", options.bench.panel, "Copy the panel's numbers to the host, as the viewer does");
  app.add_flag("--new-points", options.bench.new_points, "Time frames that each upload FILE and run the steps anew");
  app.add_option("--cell", options.bench.cell, "Also time a raster of the kept points")->type_name("S");
  app.add_flag("--baseline", options.bench.baseline, "Also time 10 frames of copy_if, minmax_element and readback");
  add_size(app, options);
  add_look(app, options, changes);
}

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  Options options;
  // A recipe is read as its flag is met, which may be before this one.
  if (std::find(argv, argv + argc, allow_addresses_flag) != argv + argc) options.addresses = Addresses::allowed;
  Changes changes;
  CLI::App app(
      "View a point cloud, drag thresholds, and see the survivors and their box in the same frame.\n"
      "With no command, opens the viewer; with no file, on the built-in sample.",
      "cloudsieve");
  app.set_version_flag("--version", "cloudsieve " CLOUDSIEVE_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Exit status: 0 done, 1 bad input or failure, 2 wrong usage, 3 the picture differs from --reference.");
  add_resources(app, options);
  add_files(app, options);
  add_layer(app, options);
  const auto as_frames = [&] {
    changes.emplace_back(options.layers.size(), [](Session& /*session*/, SavedLayer& layer) {
      if (!layer.files.empty()) layer.frame = layer.frame.value_or(0);
    });
  };
  app.add_flag_callback("--as-frames", as_frames, "Show the files one after another, not together")->trigger_on_parse();
  add_frames(app, options, changes);
  add_steps(app, options);
  add_look(app, options, changes);

  const auto add_command = [&](const char* name, Command command, const char* help) -> CLI::App& {
    CLI::App& sub = *app.add_subcommand(name, help)->callback([&options, command] { options.command = command; });
    add_resources(sub, options);
    return sub;
  };
  const auto add_json = [&](CLI::App& sub) { sub.add_flag("--json", options.json, "Print JSON"); };

  CLI::App& info = add_command("info", Command::info, "Count the kept points, and give their box and fields");
  add_files(info, options)->required();
  add_frames(info, options, changes);
  add_steps(info, options);
  info.add_flag("--each", options.each, "Read each file or frame by itself, and print a line for it");
  add_boxes(info, options);
  add_matrix_file(info, options);
  info.add_flag("--force", options.write.force, "Replace a file of boxes or a matrix that exists");
  add_json(info);

  CLI::App& filter = add_command("filter", Command::filter, "Write the kept points to a file");
  add_files(filter, options)->required();
  add_frames(filter, options, changes);
  add_steps(filter, options);
  add_output(filter, options);
  add_boxes(filter, options);
  add_matrix_file(filter, options);
  add_json(filter);

  CLI::App& raster = add_command("raster", Command::raster, "Grid the kept points into a GeoTIFF");
  add_files(raster, options)->required();
  add_frames(raster, options, changes);
  add_steps(raster, options);
  add_raster(raster, options);
  add_json(raster);

  CLI::App& volume = add_command("volume", Command::volume, "Measure what lies above and below a base");
  add_files(volume, options)->required();
  add_frames(volume, options, changes);
  add_steps(volume, options);
  add_volume(volume, options);
  add_json(volume);

  CLI::App& render = add_command("render", Command::render, "Draw to a PNG, with no window");
  add_files(render, options);
  add_layer(render, options);
  add_frames(render, options, changes);
  add_steps(render, options);
  render.add_option("-o,--output", options.output, "The picture")->required()->type_name("OUT.png");
  render.add_flag("--each", options.each, "A picture of each frame, numbered; as does an OUT with %d or %04d in it");
  render.add_option("--reference", options.reference, "Exit with 3, and write OUT.diff.png, if the picture differs")
      ->type_name("REF.png");
  add_size(render, options);
  add_look(render, options, changes);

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
  refuse_files_after_reference(app.get_subcommands().empty() ? app : *app.get_subcommands()[0]);
  print_warnings(idle_flags(app, options));
  finish_session(options, changes);
  print_warnings(idle_frame_flags(options));
  return options;
}

}  // namespace cloudsieve
