#include "pipeline/runner.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/reader.hpp"

namespace cloudsieve {
namespace {

using formats::part_of;

bool all_accept(const Sinks& sinks, SliceReader& slices) {
  return std::ranges::all_of(sinks, [&](Sink* sink) { return sink->accept(slices); });
}

}  // namespace

/// One cloud on its way to its sinks.
class Runner::Run {
 public:
  Run(Runner& runner, const std::vector<std::filesystem::path>& inputs, const Sinks& sinks)
      : runner_(runner), sinks_(sinks) {
    for (const Sink* sink : sinks_) sink->check(inputs);
  }

  std::vector<std::string> whole(Source source, const Progress& progress) {
    add(std::move(source), /*is_last=*/true, progress);
    return commit();
  }

  std::vector<std::string> sliced(SliceReader& slices, const Progress& progress) {
    slices.each(runner_.options_.slice_points, progress,
                [&](Table& slice, bool is_last, const Progress& rest) { add(std::move(slice), is_last, rest); });
    return commit();
  }

 private:
  void add(Source source, bool is_last, const Progress& progress) {
    if (const auto* table = std::get_if<Table>(&source)) warn(table->warnings);
    runner_.compute(std::move(source), sinks_);
    const auto count = static_cast<double>(sinks_.size());
    for (std::size_t i = 0; i < sinks_.size(); ++i)
      sinks_[i]->add(is_last, part_of(progress, i / count, (i + 1) / count));
    if (progress) progress(1);
  }

  std::vector<std::string> commit() {
    for (Sink* sink : sinks_) warn(sink->commit());
    return warnings_;
  }

  /// Every slice repeats those of its file.
  void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
    }
  }

  Runner& runner_;
  const Sinks& sinks_;
  std::vector<std::string> warnings_;
};

Runner::Runner(RunnerOptions options) : options_(std::move(options)), engine_(options_.backend, Graphics::none) {}

std::vector<std::string> Runner::run(const Files& files, const Sinks& sinks, const Progress& progress) {
  Run run(*this, {files.names.begin(), files.names.end()}, sinks);
  if (files.names.size() == 1 && !names_sample(files.names[0]) && steps_allow_slices()) {
    const auto slices = slices_of(files.names[0], files.read);
    if (slices && all_accept(sinks, *slices)) return run.sliced(*slices, progress);
  }
  ReadOptions read = files.read;
  read.progress = part_of(progress, 0, 0.5);
  return run.whole(read_source(files.names, read), part_of(progress, 0.5, 1));
}

std::vector<std::string> Runner::run(const SubsetSource& source, const Sinks& sinks, const Progress& progress) {
  std::vector<std::filesystem::path> inputs;
  for (const Subset::File& file : subset_of(source.model)->files) inputs.push_back(file.path);
  Run run(*this, inputs, sinks);
  const auto slices = slices_of_source(source.model, source.left_out);
  if (!steps_allow_slices() || !all_accept(sinks, *slices)) {
    throw Error("{}: this needs all of its points at once, and they do not fit in memory", source.model.name);
  }
  return run.sliced(*slices, progress);
}

bool Runner::steps_allow_slices() const { return std::ranges::all_of(options_.steps, is_pointwise); }

void Runner::compute(Source source, const Sinks& sinks) {
  const std::scoped_lock turn(mutex_);
  engine_.device->adopt_thread();
  Pipeline pipeline(engine_, std::move(source), {.order = Order::file});
  pipeline.set_steps(options_.steps);
  pipeline.finish();
  for (Sink* sink : sinks) sink->take(pipeline);
}

}  // namespace cloudsieve
