#include "pipeline/runner.hpp"

#include <algorithm>

#include "core/job_queue.hpp"
#include "formats/coprocessor.hpp"
#include "formats/join.hpp"
#include "formats/recording.hpp"
#include "memory/free_memory.hpp"
#include "memory/gpu_failure.hpp"
#include "pipeline/needed_fields.hpp"
#include "pipeline/region.hpp"
#include "pipeline/report.hpp"
#include "pipeline/tiling/passes.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

using Paths = std::vector<std::filesystem::path>;
using tiling::Passes;

bool are_plain(std::span<const std::string> names) {
  return !names.empty() && std::ranges::none_of(names, names_sample) && std::ranges::none_of(names, is_recording);
}

}  // namespace

/// One cloud on its way to its sinks.
class Runner::Run {
 public:
  /// Gives the steps for so many points of a file.
  using StepsFor = std::function<std::vector<Step>(std::size_t file, std::uint64_t first, std::uint64_t count)>;

  Run(Runner& runner, Paths inputs, const Sinks& sinks)
      : runner_(runner), sinks_(sinks), engine_(runner.engine_, runner.mutex_, !runner.options_.backend) {
    std::ranges::move(files_referred_to(runner.options_.steps), std::back_inserter(inputs));
    for (const Sink* sink : sinks_) sink->check(inputs);
  }

  StepsFor steps_for = [this](auto...) { return runner_.options_.steps; };

  [[nodiscard]] const Sinks& sinks() const { return sinks_; }
  bool accepts(SliceReader& slices) {
    return std::ranges::all_of(sinks_, [&](Sink* sink) { return sink->accept(slices); });
  }

  std::vector<std::string> whole(const Files& files, const Progress& progress) {
    ReadOptions read = files.read;
    read.progress = part_of(progress, 0, 0.5);
    const Source source = read_source(files.names, read);
    const auto* table = std::get_if<Table>(&source);
    add(source, steps_for(0, 0, table != nullptr ? table->size : 0), 0, /*is_last=*/true, part_of(progress, 0.5, 1));
    return commit();
  }

  std::vector<std::string> sliced(SliceReader& slices, std::size_t points, const Progress& progress) {
    slices.each(points, progress, [&](Table& slice, bool is_last, const Progress& rest) {
      const std::vector<Step> steps = steps_for(slices.file(), slices.first_index(), slice.size);
      add(std::move(slice), steps, slices.first_index(), is_last, rest);
    });
    return commit();
  }

  /// Nothing if the file or a sink rules that out, or if a later slice did not fit an output that was planned from the
  /// first.
  std::optional<std::vector<std::string>> try_sliced(const Files& one, std::size_t points, const Progress& progress) {
    const auto slices = slices_of(one.names[0], one.read);
    if (!slices || !accepts(*slices)) return std::nullopt;
    try {
      return sliced(*slices, points, progress);
    } catch (const formats::ValueDoesNotFit&) {
      if (!std::ranges::all_of(sinks_, &Sink::restart)) throw;
    }
    return std::nullopt;
  }

  /// Every slice repeats those of its file and its steps.
  void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
    }
  }

 private:
  /// The sinks add a slice in the background, while the next goes through the steps.
  void add(const Source& source, const std::vector<Step>& steps, std::uint64_t first_index, bool is_last,
           const Progress& progress) {
    std::optional<Job<void>> earlier = std::exchange(adding_, std::nullopt);
    engine_.run([&](Engine& engine) {
      Pipeline pipeline(engine, source, {.order = Order::file, .first_index = first_index});
      pipeline.cloud().share_references(runner_.options_.references);
      pipeline.set_steps(steps);
      pipeline.finish();
      while (earlier && !earlier->is_done(std::chrono::milliseconds(50))) {
        if (progress) progress(0);
      }
      for (Sink* sink : sinks_) sink->take(pipeline);
      warn(all_warnings(pipeline));
    });
    if (earlier) earlier->take();
    const auto add_taken = [this, is_last](const Progress& own) {
      const auto count = static_cast<double>(sinks_.size());
      for (std::size_t i = 0; i < sinks_.size(); ++i) sinks_[i]->add(is_last, part_of(own, i / count, (i + 1) / count));
    };
    if (is_last) {
      add_taken(progress);
    } else {
      adding_.emplace(add_taken);
    }
    if (progress) progress(1);
  }

  std::vector<std::string> commit() {
    std::unique_lock turn(runner_.mutex_);
    const std::vector<std::string> own = std::exchange(warnings_, runner_.notices_);
    turn.unlock();
    if (engine_.has_fallen_back()) warn({std::string(finished_on_cpu)});
    warn(own);
    for (Sink* sink : sinks_) warn(sink->commit());
    return warnings_;
  }

  Runner& runner_;
  const Sinks& sinks_;
  SharedEngine engine_;
  std::vector<std::string> warnings_;
  std::optional<Job<void>> adding_;
};

Runner::Runner(RunnerOptions options) : options_(std::move(options)), engine_(options_.backend, Graphics::none) {
  if (!options_.references) options_.references = std::make_shared<References>();
  options_.references->hold_only(options_.steps);
  engine_.device->keep_memory_to_itself();
  if (options_.backend || engine_.device->is_gpu()) return;
  if (const auto obstacle = obstacle_to_present_gpu()) notice("the GPU is not used: " + *obstacle);
}

void Runner::notice(std::string_view warning) {
  const std::scoped_lock turn(mutex_);
  if (std::ranges::count(notices_, warning) == 0) notices_.emplace_back(warning);
}

Files Runner::for_reading(Files files, const Sinks& sinks) const {
  files.read.coprocessor = coprocessor_for(engine_.device->backend());
  // Files that are joined would be told of the fields that one kept and another left out.
  if (files.names.size() == 1)
    files.read.needed_fields = [this, sinks](const Table& model) {
      return needed_fields(model, options_.steps, sinks);
    };
  return files;
}

std::vector<std::string> Runner::run(const Files& given, const Sinks& sinks, const Progress& progress) {
  Run run(*this, {given.names.begin(), given.names.end()}, sinks);
  Files files = for_reading(given, sinks);
  if (!are_plain(files.names)) return run.whole(files, progress);
  const Survey survey = confine(files, options_.steps, sinks);
  if (files.names.size() == 1 && files.left_out.empty() && std::ranges::all_of(options_.steps, is_pointwise)) {
    if (auto warnings = run.try_sliced(files, options_.slice_points, progress)) return *warnings;
  }
  if (auto warnings = run_in_parts(run, files, survey, progress)) return *warnings;
  return run.whole(files, progress);
}

/// Nothing where the files are to be taken whole.
std::optional<std::vector<std::string>> Runner::run_in_parts(Run& run, const Files& files, const Survey& survey,
                                                             const Progress& progress) {
  const bool must = options_.tile_points != 0 || !files.left_out.empty();
  const tiling::Fit fit = must ? tiling::Fit::none : [&] {
    const std::scoped_lock turn(mutex_);
    engine_.device->adopt_thread();
    return tiling::fit_of(survey, options_.steps, *engine_.device);
  }();
  if (fit == tiling::Fit::whole) return std::nullopt;
  const auto refuse = [&](const std::string& what) {
    if (fit != tiling::Fit::none) return std::nullopt;
    throw Error("{}: {} needs all the points at once, and they do not fit in memory; {}",
                formats::name_of_files(files.names[0], files.names.size()), what,
                "make a smaller file first with --crop or --voxel, or allow more --memory");
  };
  if (const Step* step = tiling::untileable(options_.steps)) return refuse(tiling::as_untileable(*step));

  const std::shared_ptr<Passes> passes = plan_passes(files, {}, part_of(progress, 0, 0));
  const auto slices =
      slices_of(passes->files(), [&](const Table& model) { return needed_fields(model, options_.steps, run.sinks()); });
  if (!run.accepts(*slices)) return refuse("listing boxes, or keeping a grid of rows,");
  const double passing = 1 - 1 / (1 + static_cast<double>(passes->rounds().size()) / 3);
  run_rounds(*passes, part_of(progress, 0, passing));
  run.warn(passes->warnings());
  run.steps_for = std::bind_front(&Passes::steps_for, passes);
  try {
    return run.sliced(*slices, passes->slice_points(), part_of(progress, passing, 1));
  } catch (const formats::ValueDoesNotFit&) {
    if (!std::ranges::all_of(run.sinks(), &Sink::restart) || !run.accepts(*slices)) throw;
  }
  return run.sliced(*slices, passes->slice_points(), part_of(progress, passing, 1));
}

std::shared_ptr<Passes> Runner::plan_passes(const Files& files, const std::filesystem::path& shared,
                                            const Progress& progress) {
  if (!are_plain(files.names))
    throw UsageError("only files of points can be tiles of one cloud, and not recordings or the sample");
  ReadOptions read = for_reading(files, {}).read;
  read.progress = progress;
  const auto set = std::make_shared<FileSet>(Paths(files.names.begin(), files.names.end()), read, files.left_out);
  const auto scratch =
      shared.empty() ? std::make_shared<ScratchSpace>(free_host_memory() / 8) : std::make_shared<ScratchSpace>(shared);
  // The first to come chooses for all, since their slices and tiles must be the same.
  if (!scratch->has("budget")) {
    const std::scoped_lock turn(mutex_);
    engine_.device->adopt_thread();
    tiling::Budget budget = tiling::budget_for(*engine_.device, set->model().fields());
    if (options_.slice_points != 0) budget.slice = options_.slice_points;
    if (options_.tile_points != 0) budget.tile = options_.tile_points;
    scratch->put("budget", std::vector{budget});
  }
  return std::make_shared<Passes>(set, options_.steps, options_.references, scratch,
                                  scratch->get<tiling::Budget>("budget").at(0));
}

void Runner::run_task(const Passes& passes, std::size_t round, std::size_t task, const Progress& progress) {
  SharedEngine engine(engine_, mutex_, !options_.backend);
  passes.rounds()[round].run(task, engine, progress);
  if (engine.has_fallen_back()) notice(finished_on_cpu);
}

void Runner::run_rounds(const Passes& passes, const Progress& progress) {
  double whole = 0;
  for (const tiling::Round& round : passes.rounds()) whole += round.weight;
  double before = 0;
  for (std::size_t number = 0; number < passes.rounds().size(); ++number) {
    const tiling::Round& round = passes.rounds()[number];
    const std::size_t count = round.tasks();
    const auto report = [&](double done) {
      if (progress) progress((before + round.weight * done / count) / whole);
    };
    JobQueue jobs(round.at_once);
    for (std::size_t task = 0; task < count; ++task)
      jobs.add([&, number, task](const Progress& own) { run_task(passes, number, task, own); }, report);
    jobs.finish(report);
    before += round.weight;
  }
}

std::vector<std::string> Runner::run(const Passes& passes, std::size_t file, const Sinks& sinks,
                                     const Progress& progress) {
  const FileSet::File& own = passes.files()->files()[file];
  require_unchanged(own.path, own.written);
  Run run(*this, {own.path}, sinks);
  run.warn(passes.warnings());
  run.steps_for = [&](std::size_t /*only*/, std::uint64_t first, std::uint64_t count) {
    return passes.steps_for(file, first, count);
  };
  const Files one = for_reading({{own.path}, passes.files()->options()}, sinks);
  if (auto warnings = run.try_sliced(one, passes.slice_points(), progress)) return *warnings;
  return run.whole(one, progress);
}

}  // namespace cloudsieve
