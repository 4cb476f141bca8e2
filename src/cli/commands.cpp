#include "cli/commands.hpp"

#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "formats/coprocessor.hpp"
#include "formats/output_file.hpp"
#include "pipeline/box_file.hpp"
#include "pipeline/matrix_sink.hpp"
#include "steps/against.hpp"
#include "viewer/app/viewer.hpp"

namespace cloudsieve {

Files files_of(const SavedLayer& layer) {
  const auto names = layer.files_to_read();
  return {{names.begin(), names.end()}, layer.read_options()};
}

Source read_input(const SavedLayer& layer, std::optional<Backend> backend, const Capacity& capacity) {
  Source source;
  {
    ProgressLine line("reading");
    Files files = files_of(layer);
    files.read.progress = line.progress();
    files.read.coprocessor = coprocessor_for(backend);
    source = read_source(files.names, files.read, capacity);
  }
  return source;
}

ExitStatus run_view(const Options& options) {
  // Other faults of a file are shown in the window, which opens first.
  for (const SavedLayer& layer : options.layers) {
    for (const std::string& file : layer.files) {
      if (!names_sample(file) && !is_address(file) && access(file.c_str(), R_OK) != 0)
        throw Error("{}: {}", file, std::strerror(errno));
    }
  }
  Viewer viewer({options.backend, options});
  viewer.open();
  return viewer.run() ? done : failed;
}

std::vector<std::string> run_files(const Options& options, Sinks sinks, const std::string& label) {
  std::vector<std::filesystem::path> taken{options.output, options.write.indices};
  const auto add_beside = [&](std::string_view flag, const std::filesystem::path& file, Sink& sink) {
    if (file.empty()) return;
    check_is_no_input(flag, file, options.recipes);
    check_is_no_reference(file, options.steps);
    if (std::ranges::any_of(taken, [&](const auto& other) { return is_same_target(file, other); }))
      throw UsageError("{}: {} needs a file of its own", file.native(), flag);
    taken.push_back(file);
    sinks.push_back(&sink);
  };
  BoxSink boxes(options.boxes, options.write.force);
  add_beside("--boxes", options.boxes, boxes);
  MatrixSink matrix(options.matrix_file, options.write.force);
  add_beside("--save-matrix", options.matrix_file, matrix);
  ProgressLine line(label);
  return Runner({options.backend, options.steps}).run(files_of(options), sinks, line.progress());
}

ExitStatus run_bench(const Options& options) {
  const SavedLayer& layer = options;
  const BenchResult result = run_benchmark({layer,
                                            options.bench,
                                            options.backend,
                                            options.look,
                                            options.view,
                                            options.size,
                                            {options.layers.begin() + 1, options.layers.end()}});
  print_warnings(result.warnings);
  fmt::print("{}", options.json ? result.json : result.table);
  return done;
}

}  // namespace cloudsieve
