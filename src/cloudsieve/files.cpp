#include "cloudsieve/files.hpp"

#include "cloudsieve/detail/files.hpp"
#include "cloudsieve/detail/lent_cloud.hpp"
#include "cloudsieve/detail/state.hpp"
#include "core/interruption.hpp"
#include "document/session.hpp"
#include "formats/coprocessor.hpp"
#include "formats/output_file.hpp"
#include "memory/fork_guard.hpp"
#include "memory/free_memory.hpp"
#include "pipeline/report.hpp"
#include "pipeline/runner.hpp"
#include "pipeline/saving.hpp"

namespace cloudsieve::v1 {

using namespace detail;

namespace {

Output output_of(const std::filesystem::path& path, const WriteOptions& options) {
  return {path,
          {.force = options.force,
           .keep_organized = options.keep_organized,
           .indices = options.indices,
           .fields = options.fields,
           .float32 = options.float32,
           .las_scale = options.las_scale},
          {.scores = options.scores, .mark = options.mark}};
}

}  // namespace

Files detail::files_of(const std::vector<std::filesystem::path>& paths, const ReadOptions& options) {
  if (paths.empty()) refuse("there is no file to read");
  require_unforked();
  SavedLayer layer{.files = {paths.begin(), paths.end()}};
  expand_folders(layer);
  return {layer.files,
          {.columns = options.columns,
           .progress = interruption(),
           .coprocessor = coprocessor_for(engine_backend(options.backend))}};
}

Cloud detail::cloud_of(const Files& files, Source source, Backend backend) {
  auto state = std::make_shared<State>(std::move(source), backend);
  for (const std::string& file : files.names) state->files.push_back(std::filesystem::absolute(file));
  return Access::cloud_of(std::move(state));
}

RunnerOptions detail::runner_options(const std::vector<Step>& steps, Backend backend) {
  const auto references = std::make_shared<References>();
  make_known(steps, *references, backend == Backend::cpu ? std::optional(-1) : std::nullopt);
  return {.backend = engine_backend(backend), .steps = parsed(steps), .references = references};
}

FilterReport detail::filter_to(const std::filesystem::path& output, const WriteOptions& options,
                               const std::function<std::vector<std::string>(const Sinks&)>& run) {
  FileSink file(output_of(output, options));
  ReportSink sink(ReportSink::Detail::counts);
  std::vector<std::string> warnings = run({&file, &sink});
  return FilterReport{{sink.report().points, sink.report().kept, std::move(warnings)}, reported(sink.report().steps)};
}

FilterReport detail::filter_files(const Files& files, const std::vector<Step>& steps,
                                  const std::filesystem::path& output, const WriteOptions& options, Backend backend) {
  return filter_to(output, options, [&](const Sinks& sinks) {
    return Runner(runner_options(steps, backend)).run(files, sinks, interruption());
  });
}

void limit_memory(std::uint64_t bytes) { engine::limit_memory(bytes); }

Cloud read(const std::filesystem::path& file, const ReadOptions& options) { return read_all({file}, options); }

Cloud read_all(const std::vector<std::filesystem::path>& files, const ReadOptions& options) {
  return translating([&] {
    const Files input = files_of(files, options);
    return cloud_of(input, read_source(input.names, input.read), options.backend);
  });
}

std::vector<std::string> write(const Cloud& cloud, const std::filesystem::path& file, bool force) {
  return write_with(cloud, file, {.force = force});
}

std::vector<std::string> write_with(const Cloud& cloud, const std::filesystem::path& file,
                                    const WriteOptions& options) {
  State& state = *Access::state_of(cloud);
  return state.with_pipeline([&](Pipeline& pipeline) {
    check_is_no_input("--indices", options.indices, state.files);
    const std::vector<std::string> of_writing =
        prepare_save(pipeline, output_of(file, options))(interruption()).warnings;
    std::vector<std::string> warnings = pipeline.stack().warnings();
    warnings.insert(warnings.end(), of_writing.begin(), of_writing.end());
    return warnings;
  });
}

Filtered filter(const std::filesystem::path& input, const std::vector<Step>& steps, const std::filesystem::path& output,
                bool force, const ReadOptions& options) {
  FilterReport report = filter_with({input}, steps, output, {.force = force}, options);
  return {report.points, report.kept, std::move(report.warnings)};
}

FilterReport filter_with(const std::vector<std::filesystem::path>& inputs, const std::vector<Step>& steps,
                         const std::filesystem::path& output, const WriteOptions& options, const ReadOptions& reading) {
  return translating([&] { return filter_files(files_of(inputs, reading), steps, output, options, reading.backend); });
}

}  // namespace cloudsieve::v1
