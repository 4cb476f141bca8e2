#include "pipeline/tiling/passes.hpp"

#include "core/crs/comparing.hpp"
#include "core/job_queue.hpp"
#include "formats/folder.hpp"
#include "formats/selection.hpp"
#include "pipeline/needed_fields.hpp"
#include "pipeline/pipeline.hpp"
#include "steps/against.hpp"

namespace cloudsieve::tiling {
namespace {

/// One being read, one computed on and one put aside.
constexpr std::size_t files_at_once = 3;

struct Reaching {
  std::vector<Column> columns;
  Selection mask;
};

Reaching reaching_points(Pipeline& pipeline, std::span<const Field> fields) {
  pipeline.finish();
  ResidentCloud& cloud = pipeline.cloud();
  Reaching reaching;
  for (const Field& field : fields) {
    const ColumnPtr column = pipeline.stack().schema().require(field.name, cloud.header().name);
    pipeline.make_exact({&column, 1});
    if (reaching.columns.emplace_back(cloud.download(*column)).field.encoding != field.encoding)
      throw std::logic_error("a field is not as it was planned");
  }
  reaching.mask = cloud.in_file_order(pipeline.stack().mask());
  return reaching;
}

Round single(std::function<void()> work) {
  return {[] { return 1; }, [work = std::move(work)](std::size_t, SharedEngine&, const Progress&) { work(); }, 1, 0.05};
}

}  // namespace

/// The points that its own steps keep.
struct Passes::SpilledReference {
  std::unique_ptr<Passes> passes;
  Incoming kept;
  SpillFormat format;
  Once<Spill> spill;
};

const Step* untileable(std::span<const Step> steps) {
  const auto found = std::ranges::find_if(steps, [](const Step& step) {
    return step.enabled && step.kind->reach(with_defaults(step, {})).kind == Reach::Kind::cloud;
  });
  return found == steps.end() ? nullptr : &*found;
}

std::string as_untileable(const Step& step) {
  return fmt::format(R"(the step "{}"{})", to_text(step), step.kind->name == "hag-surface" ? ", unlike --hag," : "");
}

Passes::Passes(std::shared_ptr<const FileSet> files, std::vector<Step> steps, std::shared_ptr<References> references,
               std::shared_ptr<ScratchSpace> scratch, const Budget& budget, std::string name)
    : files_(std::move(files)),
      steps_(std::move(steps)),
      references_(std::move(references)),
      scratch_(std::move(scratch)),
      budget_(budget),
      name_(std::move(name)) {
  if (const Step* step = untileable(steps_)) {
    throw Error("{}: {} needs all the points at once, so it cannot work in tiles", files_->model().name,
                as_untileable(*step));
  }
  const std::vector<Planned> planned = plan_all(files_->model(), steps_).first;
  const Step* against = nullptr;
  for (std::size_t i = 0; i < planned.size(); ++i) {
    const auto& [step, incoming, plan] = planned[i];
    std::ranges::copy(plan.findings.warnings, std::back_inserter(warnings_));
    if (!plan.against.empty()) against = &step;
    if (is_pointwise(step)) continue;
    const auto reference = plan.compares ? add_reference(*against, incoming) : [] { return TiledReference{}; };
    add_rounds(i, passes_
                      .try_emplace(i, *scratch_, fmt::format("{}{}", name_, i), planned[i], files_->files().size(),
                                   budget_, reference)
                      .first->second);
  }
}

Passes::~Passes() = default;

std::function<TiledReference()> Passes::add_reference(const Step& against, const Incoming& cloud) {
  const std::string& text = against.argument;
  if (points_referred_to({&against, 1}) <= budget_.tile / 2) {
    const std::shared_ptr<Reference> whole = references_->find(text);
    whole->prepare();
    return [whole] { return TiledReference{.whole = whole, .name = whole->name()}; };
  }
  if (!spilled_.contains(text)) {
    const ReferenceFiles source = parse_reference(text);
    const Listed listed = with_folders_listed(source.files);
    std::ranges::copy(listed.warnings, std::back_inserter(warnings_));
    const std::string name = fmt::format("{}.reference{}", name_, spilled_.size());
    const auto files =
        std::make_shared<FileSet>(std::vector<std::filesystem::path>(listed.files.begin(), listed.files.end()),
                                  ReadOptions{.columns = source.columns, .coprocessor = files_->options().coprocessor});
    SpilledReference& added = *(spilled_[text] = std::make_unique<SpilledReference>());
    added.passes = std::make_unique<Passes>(files, source.steps, references_, scratch_, budget_, name + ".step");
    added.kept = plan_all(files->model(), source.steps).second;
    added.format = spill_format(name, {added.kept.fields.begin(), added.kept.fields.begin() + 3}, budget_);
    std::ranges::copy(added.passes->rounds(), std::back_inserter(rounds_));
    rounds_.push_back(added.passes->gathering(source.steps.size(), [&](std::size_t file, const GiveSlices& give) {
      spill_file(*scratch_, added.format, file, give);
    }));
  }
  const SpilledReference& reference = *spilled_[text];
  std::vector<std::string> warnings = reference.passes->files()->model().warnings;
  if (auto doubt = check_comparable(cloud.name, cloud.crs, reference.kept.name, reference.kept.crs))
    warnings.push_back(std::move(*doubt));
  return [this, &reference, warnings] {
    const Spill& spill = reference.spill.get(
        [&] { return Spill(*scratch_, reference.format, reference.passes->files()->files().size()); });
    TiledReference tiled{nullptr, &spill, reference.kept.name, reference.kept.crs, warnings};
    if (spill.slices().empty()) tiled.warnings.push_back(fmt::format("the reference {} keeps no point", tiled.name));
    return tiled;
  };
}

void Passes::add_rounds(std::size_t step, const Pass& pass) {
  rounds_.push_back(gathering(step, std::bind_front(&Pass::gather, &pass)));
  if (pass.searches()) {
    const auto search = [this, &pass, step](std::size_t tile, SharedEngine& engine, const Progress& progress) {
      const bool feeds_another = step != passes_.rbegin()->first;
      if (wanted_.empty() || feeds_another || pass.matters_to(tile, [&](std::size_t file) { return wanted_[file]; }))
        pass.search(tile, engine, progress);
    };
    rounds_.push_back(single([&pass] { pass.lay_out(); }));
    rounds_.push_back({[&pass] { return pass.tile_count(); }, search, budget_.tiles_at_once});
  }
  rounds_.push_back(single([&pass] { pass.settle(); }));
}

std::vector<Step> Passes::steps_before(std::size_t step, std::size_t file, std::uint64_t first,
                                       std::uint64_t count) const {
  std::vector<Step> steps(steps_.begin(), steps_.begin() + static_cast<std::ptrdiff_t>(step));
  for (const auto& [place, pass] : passes_) {
    if (place < step) steps[place].settled = pass.settled_for(file, first, count);
  }
  return steps;
}

Round Passes::gathering(std::size_t step, std::function<void(std::size_t, const GiveSlices&)> take) const {
  const auto run = [this, step, take = std::move(take)](std::size_t file, SharedEngine& shared,
                                                        const Progress& progress) {
    const NeededFields needed = [&](const Table& model) {
      return needed_fields(model, std::span(steps_).first(std::min(step + 1, steps_.size())), {});
    };
    take(file, [&](std::span<const Field> fields, const TakeSlice& take_slice) {
      const auto gather = [&](const Table& slice, std::uint64_t first) {
        const std::vector<Step> steps = steps_before(step, file, first, slice.size);
        Reaching reaching;
        shared.run([&](Engine& engine) {
          Pipeline pipeline(engine, slice, {.order = Order::file, .first_index = first});
          pipeline.cloud().share_references(references_);
          pipeline.set_steps(steps);
          reaching = reaching_points(pipeline, fields);
        });
        std::vector<std::uint32_t> rows;
        formats::list_rows(reaching.mask, 0, slice.size, std::max<std::size_t>(slice.size, 50'000), rows);
        take_slice(first, reaching.columns, rows);
      };
      JobQueue jobs(budget_.slices_at_once);
      const auto visit = [&](Table& slice, std::uint64_t first, const Progress& rest) {
        jobs.add([&gather, first, own = std::move(slice)](const Progress&) mutable {
          gather(std::exchange(own, {}), first);
        });
        if (rest) rest(1);
      };
      files_->each_slice(file, budget_.slice, needed, progress, visit);
      jobs.finish();
    });
  };
  return {[this] { return files_->files().size(); }, run, files_at_once};
}

}  // namespace cloudsieve::tiling
