#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "scene/export.hpp"

namespace cloudsieve {

ExitStatus run_filter(const Options& options) {
  WriteOptions write = options.write;
  check_output(options.output, write);
  Engine engine(options.mode, Graphics::none);
  Scene scene(engine, read_input(options), {.order = Order::file});
  scene.set_steps(options.steps);
  const std::string report =
      options.json ? json_report(scene)
                   : fmt::format("{}: {} of {} points\n", options.output, with_commas(scene.wait_for_numbers().kept),
                                 with_commas(scene.cloud().layout().points));
  const Snapshot snapshot = take_snapshot(scene);
  std::vector<std::string> warnings;
  {
    ProgressLine line("writing");
    write.progress = line.progress();
    warnings = write_cloud(snapshot.table, snapshot.kept, options.output, write);
  }
  print_warnings(warnings);
  fmt::print("{}", report);
  return done;
}

}  // namespace cloudsieve
