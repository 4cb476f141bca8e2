#include "pipeline/saving.hpp"

#include <algorithm>
#include <memory>

#include "core/error.hpp"
#include "core/text.hpp"
#include "pipeline/runner.hpp"

namespace cloudsieve {
namespace {

/// The steps have run already, so only the sink's own part is left.
SaveJob save_shown(Pipeline& pipeline, const std::shared_ptr<FileSink>& file, const Output& output) {
  const Table& header = pipeline.cloud().header();
  std::vector<std::string> warnings;
  if (const Subset* subset = subset_of(header)) {
    warnings.push_back(fmt::format("{}: it was made from a subset of {} of the {} points", output.path.native(),
                                   with_commas(header.size), with_commas(subset->source_points())));
  }
  file->take(pipeline);
  return [file, warnings](const Progress& progress) {
    file->add(/*is_last=*/true, progress);
    SaveResult result{.warnings = file->commit()};
    result.kept = file->written();
    result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
    return result;
  };
}

SaveJob save_source(Pipeline& pipeline, const std::shared_ptr<FileSink>& file) {
  SubsetSource source{pipeline.cloud().header(), pipeline.stack().hidden()};
  source.model.size = 0;
  source.model.warnings.clear();  // They are of the subset, and were shown when it was opened.
  for (const Field& field : pipeline.cloud().source_fields()) source.model.add(field);
  return [file, source, steps = pipeline.all_steps()](const Progress& progress) {
    // The GPU is full of the subset. The back ends agree exactly.
    SaveResult result{.warnings = Runner({Backend::cpu, steps}).run(source, {file.get()}, progress)};
    result.kept = file->written();
    return result;
  };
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
  file->check({});
  if (saved == Saved::shown || !is_subset) return save_shown(pipeline, file, output);
  if (const auto obstacle = obstacle_to_saving_all(pipeline)) throw Error("{}", *obstacle);
  return save_source(pipeline, file);
}

}  // namespace cloudsieve
