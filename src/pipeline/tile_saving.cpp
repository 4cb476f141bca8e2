#include "pipeline/tile_saving.hpp"

#include <algorithm>
#include <map>

#include "formats/format.hpp"
#include "pipeline/tiling/passes.hpp"

namespace cloudsieve {

namespace fs = std::filesystem;

SaveJob prepare_each_tile(const RunnerOptions& options, const Files& files, const Output& output) {
  check_output(output.path, {.force = true});
  const fs::path folder = formats::with_ending(output.path, "");
  std::map<fs::path, std::size_t> outputs;
  for (std::size_t file = 0; file < files.names.size(); ++file) {
    if (std::ranges::count(files.left_out, file) != 0) continue;
    const fs::path name = formats::unpacked_name(files.names[file]).filename();
    const fs::path path = folder / formats::with_ending(name, formats::whole_ending(output.path));
    if (!outputs.emplace(path, file).second) throw Error("two files would both be written to {}", path.native());
    if (std::error_code absent; equivalent(path, files.names[file], absent))
      throw Error("{} is one of the open files; choose another name", path.native());
  }
  return [=](const Progress& progress) {
    Runner runner(options);
    const auto passes = runner.plan_passes(files, {}, part_of(progress, 0, 0));
    const double passing = passes->rounds().empty() ? 0 : 0.6;
    runner.run_rounds(*passes, part_of(progress, 0, passing));
    make_folder(folder);
    SaveResult result;
    double done = passing;
    for (const auto& [path, file] : outputs) {
      FileSink sink({path, output.write, output.snapshot});
      const double from = std::exchange(done, done + (1 - passing) / static_cast<double>(outputs.size()));
      SaveResult one{.warnings = runner.run(*passes, file, {&sink}, part_of(progress, from, done))};
      one.kept = sink.written();
      result.add(one);
    }
    return result;
  };
}

}  // namespace cloudsieve
