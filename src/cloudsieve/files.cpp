#include "cloudsieve/files.hpp"

#include "cloudsieve/detail/state.hpp"
#include "pipeline/file_filter.hpp"

namespace cloudsieve::v1 {

using namespace detail;

Cloud read(const std::filesystem::path& file, const ReadOptions& options) { return read_all({file}, options); }

Cloud read_all(const std::vector<std::filesystem::path>& files, const ReadOptions& options) {
  if (files.empty()) refuse("there is no file to read");
  return translating([&] {
    Source source = read_source(std::vector<std::string>(files.begin(), files.end()), {.columns = options.columns});
    return Access::cloud_of(std::make_shared<State>(std::move(source), options.backend));
  });
}

std::vector<std::string> write(const Cloud& cloud, const std::filesystem::path& file, bool force) {
  return Access::state_of(cloud)->with_pipeline([&](Pipeline& pipeline) {
    check_output(file, {.force = force});
    const Snapshot snapshot = take_snapshot(pipeline);
    return write_cloud(snapshot.table, snapshot.kept, file, {.force = force});
  });
}

Filtered filter(const std::filesystem::path& input, const std::vector<Step>& steps, const std::filesystem::path& output,
                bool force, const ReadOptions& options) {
  return translating([&] {
    Filtered filtered;
    FileFilter job({engine_backend(options.backend), parsed(steps), options.columns, {.force = force}});
    filtered.warnings = job.run({input}, output, [&](Pipeline& pipeline) {
      filtered.points += pipeline.cloud().header().size;
      filtered.kept += pipeline.wait_for_numbers().kept;
    });
    return filtered;
  });
}

}  // namespace cloudsieve::v1
