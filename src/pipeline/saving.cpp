#include "pipeline/saving.hpp"

#include <algorithm>
#include <memory>

#include "core/error.hpp"
#include "core/text.hpp"
#include "pipeline/box_file.hpp"
#include "pipeline/runner.hpp"

namespace cloudsieve {
namespace {

/// What a sink has written: points, or cells.
using Count = std::function<std::uint64_t()>;

/// The steps have run already, so only the sink's own part is left.
SaveJob save_shown(Pipeline& pipeline, const std::shared_ptr<Sink>& file, const Count& written,
                   const std::filesystem::path& path) {
  const Table& header = pipeline.cloud().header();
  std::vector<std::string> warnings;
  if (const Subset* subset = subset_of(header)) {
    warnings.push_back(fmt::format("{}: it was made from a subset of {} of the {} points", path.native(),
                                   with_commas(header.size), with_commas(subset->source_points())));
  }
  file->take(pipeline);
  return [file, written, warnings](const Progress& progress) {
    file->add(/*is_last=*/true, progress);
    SaveResult result{.warnings = file->commit()};
    result.kept = written();
    result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
    return result;
  };
}

SaveJob save_source(Pipeline& pipeline, const std::shared_ptr<Sink>& file, const Count& written,
                    std::vector<Step> steps) {
  const Subset& subset = *subset_of(pipeline.cloud().header());
  Files files{.read = {subset.columns}, .left_out = pipeline.stack().hidden()};
  for (const Subset::File& source : subset.files) {
    require_unchanged(source.path, source.written);
    files.names.push_back(source.path);
  }
  return [file, written, files,
          options = RunnerOptions{backend_beside(pipeline), std::move(steps)}](const Progress& progress) {
    SaveResult result{.warnings = Runner(options).run(files, {file.get()}, progress)};
    result.kept = written();
    return result;
  };
}

SaveJob save(Pipeline& pipeline, const std::shared_ptr<Sink>& file, const Count& written,
             const std::filesystem::path& path, const StepsForAll& for_all) {
  file->check({});
  if (!for_all || subset_of(pipeline.cloud().header()) == nullptr) return save_shown(pipeline, file, written, path);
  return save_source(pipeline, file, written, *for_all);
}

}  // namespace

void SaveResult::add(const SaveResult& one) {
  // More of them would bury the notice that they are part of.
  constexpr std::size_t most_warnings = 4;
  kept += one.kept;
  for (const std::string& warning : one.warnings) {
    if (warnings.size() < most_warnings && std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
}

std::optional<Backend> backend_beside(Pipeline& pipeline) {
  return pipeline.cloud().engine().device->is_gpu() ? std::nullopt : std::optional(Backend::cpu);
}

SaveJob prepare_save(Pipeline& pipeline, const Output& output, const StepsForAll& for_all) {
  const bool is_subset = subset_of(pipeline.cloud().header()) != nullptr;
  if (is_subset && !output.write.indices.empty()) throw Error("only a subset is open, which has no indices to list");
  const auto file = std::make_shared<FileSink>(output);
  return save(pipeline, file, [file] { return file->written(); }, output.path, for_all);
}

SaveJob prepare_raster(Pipeline& pipeline, const RasterSpec& spec, const RasterOutput& output,
                       const StepsForAll& for_all) {
  const auto file = std::make_shared<RasterSink>(spec, output);
  return save(pipeline, file, [file] { return file->raster().cells.size(); }, output.path, for_all);
}

SaveJob prepare_boxes(Pipeline& pipeline, const std::filesystem::path& path, bool force) {
  const auto file = std::make_shared<BoxSink>(path, force);
  return save(pipeline, file, [file] { return file->boxes().size(); }, path, {});
}

}  // namespace cloudsieve
