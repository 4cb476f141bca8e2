#include "pipeline/runner.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/coprocessor.hpp"
#include "formats/reader.hpp"
#include "formats/records.hpp"
#include "memory/gpu_failure.hpp"
#include "pipeline/needed_fields.hpp"
#include "pipeline/reference.hpp"
#include "pipeline/report.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

bool all_accept(const Sinks& sinks, SliceReader& slices) {
  return std::ranges::all_of(sinks, [&](Sink* sink) { return sink->accept(slices); });
}

}  // namespace

/// One cloud on its way to its sinks.
class Runner::Run {
 public:
  Run(Runner& runner, std::vector<std::filesystem::path> inputs, const Sinks& sinks)
      : runner_(runner), sinks_(sinks), warnings_(runner.notices_) {
    std::ranges::move(files_referred_to(runner.options_.steps), std::back_inserter(inputs));
    for (const Sink* sink : sinks_) sink->check(inputs);
  }

  std::vector<std::string> whole(const Source& source, const Progress& progress) {
    add(source, 0, /*is_last=*/true, progress);
    return commit();
  }

  std::vector<std::string> sliced(SliceReader& slices, const Progress& progress) {
    slices.each(runner_.options_.slice_points, progress, [&](Table& slice, bool is_last, const Progress& rest) {
      add(std::move(slice), slices.first_index(), is_last, rest);
    });
    return commit();
  }

 private:
  void add(const Source& source, std::uint64_t first_index, bool is_last, const Progress& progress) {
    compute(source, first_index);
    const auto count = static_cast<double>(sinks_.size());
    for (std::size_t i = 0; i < sinks_.size(); ++i)
      sinks_[i]->add(is_last, part_of(progress, i / count, (i + 1) / count));
    if (progress) progress(1);
  }

  void compute(const Source& source, std::uint64_t first_index) {
    if (!fallback_) {
      const std::scoped_lock turn(runner_.mutex_);
      try {
        return compute_on(runner_.engine_, source, first_index);
      } catch (const std::exception& error) {
        if (runner_.options_.backend || !is_out_of_gpu_memory(error)) throw;
        runner_.engine_.device->arena().trim();
      }
      warn({std::string(finished_on_cpu)});
      fallback_.emplace(Backend::cpu, Graphics::none);
    }
    compute_on(*fallback_, source, first_index);
  }

  void compute_on(Engine& engine, const Source& source, std::uint64_t first_index) {
    engine.device->adopt_thread();
    Pipeline pipeline(engine, source, {.order = Order::file, .first_index = first_index});
    pipeline.cloud().share_references(runner_.options_.references);
    pipeline.set_steps(runner_.options_.steps);
    pipeline.finish();
    for (Sink* sink : sinks_) sink->take(pipeline);
    warn(all_warnings(pipeline));
  }

  std::vector<std::string> commit() {
    for (Sink* sink : sinks_) warn(sink->commit());
    return warnings_;
  }

  /// Every slice repeats those of its file and its steps.
  void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
    }
  }

  Runner& runner_;
  const Sinks& sinks_;
  std::vector<std::string> warnings_;
  std::optional<Engine> fallback_;  ///< The CPU, once the GPU has been found too small.
};

Runner::Runner(RunnerOptions options) : options_(std::move(options)), engine_(options_.backend, Graphics::none) {
  if (!options_.references) options_.references = std::make_shared<References>();
  options_.references->hold_only(options_.steps);
  if (options_.backend || engine_.device->is_gpu()) return;
  if (const auto obstacle = obstacle_to_present_gpu()) notices_.push_back("the GPU is not used: " + *obstacle);
}

std::vector<std::string> Runner::run(const Files& files, const Sinks& sinks, const Progress& progress) {
  Run run(*this, {files.names.begin(), files.names.end()}, sinks);
  ReadOptions read = files.read;
  read.coprocessor = coprocessor_for(engine_.device->backend());
  // Files that are joined would be told of the fields that one kept and another left out.
  if (files.names.size() == 1)
    read.needed_fields = [&](const Table& model) { return needed_fields(model, options_.steps, sinks); };
  if (files.names.size() == 1 && !names_sample(files.names[0]) && steps_allow_slices()) {
    const auto slices = slices_of(files.names[0], read);
    try {
      if (slices && all_accept(sinks, *slices)) return run.sliced(*slices, progress);
    } catch (const formats::ValueDoesNotFit&) {
      if (!std::ranges::all_of(sinks, &Sink::restart)) throw;
    }
  }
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

}  // namespace cloudsieve
