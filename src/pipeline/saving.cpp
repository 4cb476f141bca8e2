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

SaveJob save_source(Pipeline& pipeline, const std::shared_ptr<Sink>& file, const Count& written) {
  SubsetSource source{pipeline.cloud().header(), pipeline.stack().hidden()};
  source.model.size = 0;
  source.model.warnings.clear();  // They are of the subset, and were shown when it was opened.
  for (const Field& field : pipeline.cloud().source_fields()) source.model.add(field);
  return [file, written, source, steps = pipeline.all_steps()](const Progress& progress) {
    // The GPU is full of the subset. The back ends agree exactly.
    SaveResult result{.warnings = Runner({Backend::cpu, steps}).run(source, {file.get()}, progress)};
    result.kept = written();
    return result;
  };
}

SaveJob save(Pipeline& pipeline, const std::shared_ptr<Sink>& file, const Count& written,
             const std::filesystem::path& path, Saved saved) {
  file->check({});
  if (saved == Saved::shown || subset_of(pipeline.cloud().header()) == nullptr)
    return save_shown(pipeline, file, written, path);
  if (const auto obstacle = obstacle_to_saving_all(pipeline)) throw Error("{}", *obstacle);
  return save_source(pipeline, file, written);
}

}  // namespace

std::optional<std::string> obstacle_to_saving_all(Pipeline& pipeline) {
  const Table& header = pipeline.cloud().header();
  const Subset* subset = subset_of(header);
  const std::vector<Step> steps = pipeline.all_steps();
  const auto step = std::ranges::find_if_not(steps, is_pointwise);
  if (subset == nullptr || step == steps.end()) return std::nullopt;
  return fmt::format(
      R"(only {} of the {} points are open, and the step "{}" needs all of them at once; {}, or save only the points shown)",
      with_commas(header.size), with_commas(subset->source_points()), to_text(*step),
      step->kind->reach(*step).kind != Reach::Kind::point ? "take it out" : "give it numbers as bounds");
}

SaveJob prepare_save(Pipeline& pipeline, const Output& output, Saved saved) {
  const bool is_subset = subset_of(pipeline.cloud().header()) != nullptr;
  if (is_subset && !output.write.indices.empty()) throw Error("only a subset is open, which has no indices to list");
  const auto file = std::make_shared<FileSink>(output);
  return save(pipeline, file, [file] { return file->written(); }, output.path, saved);
}

SaveJob prepare_raster(Pipeline& pipeline, const RasterSpec& spec, const RasterOutput& output, Saved saved) {
  const auto file = std::make_shared<RasterSink>(spec, output);
  return save(pipeline, file, [file] { return file->raster().cells.size(); }, output.path, saved);
}

SaveJob prepare_boxes(Pipeline& pipeline, const std::filesystem::path& path, bool force) {
  const auto file = std::make_shared<BoxSink>(path, force);
  return save(pipeline, file, [file] { return file->boxes().size(); }, path, Saved::shown);
}

}  // namespace cloudsieve
