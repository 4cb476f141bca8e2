#include "pipeline/saving.hpp"

#include <algorithm>
#include <bit>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/stream.hpp"
#include "pipeline/export.hpp"

namespace cloudsieve {
namespace {

SaveJob save_shown(Pipeline& pipeline, const std::filesystem::path& path, const SaveOptions& options) {
  return [snapshot = take_snapshot(pipeline, {.scores = options.scores}), path, options](const Progress& progress) {
    SaveResult result{
        .warnings = write_cloud(snapshot.table, snapshot.kept, path, {.force = options.force, .progress = progress})};
    for (const std::uint8_t byte : snapshot.kept) result.kept += std::popcount(byte);
    if (const Subset* subset = subset_of(snapshot.table)) {
      result.warnings.push_back(fmt::format("{}: it was made from a subset of {} of the {} points", path.native(),
                                            with_commas(snapshot.table.size), with_commas(subset->source_points())));
    }
    return result;
  };
}

SaveJob save_source(Pipeline& pipeline, const std::filesystem::path& path, const SaveOptions& options) {
  Table model = pipeline.cloud().header();
  model.size = 0;
  for (const Field& field : pipeline.cloud().source_fields()) model.add(field);
  return [model, steps = pipeline.all_steps(), hidden = pipeline.stack().hidden(), path,
          options](const Progress& progress) {
    // The GPU is full, and its device belongs to the pipeline's thread. The back ends agree exactly.
    Engine engine(Backend::cpu, Graphics::none);
    const auto filter = [&](Table& slice) {
      Pipeline part(engine, std::move(slice), {.order = Order::file});
      part.set_steps(steps);
      Snapshot snapshot = take_snapshot(part);
      slice = std::move(snapshot.table);
      return std::move(snapshot.kept);
    };
    StreamResult result =
        stream_source(model, hidden, path, {{.progress = progress}, {.force = options.force}}, filter);
    return SaveResult{result.kept, std::move(result.warnings)};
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

SaveJob prepare_save(Pipeline& pipeline, const std::filesystem::path& path, const SaveOptions& options) {
  check_output(path, {.force = options.force});
  if (options.shown_only || subset_of(pipeline.cloud().header()) == nullptr) return save_shown(pipeline, path, options);
  if (const auto obstacle = obstacle_to_saving_all(pipeline)) throw Error("{}", *obstacle);
  return save_source(pipeline, path, options);
}

}  // namespace cloudsieve
