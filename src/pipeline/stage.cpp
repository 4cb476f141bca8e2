#include "pipeline/stage.hpp"

#include <algorithm>

#include "pipeline/reference.hpp"
#include "pipeline/search_job.hpp"

namespace cloudsieve {
namespace {

/// Counting so far costs little more than counting a few, and leaves a slider room to move.
constexpr std::uint64_t least_cap = 128;

}  // namespace

Stage::Stage(ResidentCloud& cloud, Schema input, const Step& step, const Stage* old, bool same_points)
    : cloud_(&cloud),
      step_(with_defaults(step, input.crs)),
      plan_(plan_of(step_, {cloud.header().name, input.fields(), input.crs, input.reference != nullptr})),
      input_(std::move(input)),
      output_(input_) {
  mask_ = old != nullptr ? old->mask_ : std::make_shared<Mask>(*cloud.engine().device, cloud.layout());
  // Now rather than in a frame, for the errors and the uploads.
  for (const std::string& name : plan_.reads) {
    reads_.push_back(name == place_in_file ? cloud.places_in_file() : input_.require(name, cloud.header().name));
    cloud.load(*reads_.back());
  }
  for (const Field& field : plan_.writes) add_written(field, old);
  settle_position(old);
  output_.crs = plan_.crs.value_or(input_.crs);
  output_.moved = plan_.moves * input_.moved;
  if (!plan_.against.empty()) output_.reference = cloud.references()->find(plan_.against);
  if (!plan_.slider.empty()) slider_ = output_.require(plan_.slider, cloud.header().name);
  if (plan_.classes) add_classes(old);

  if (old == nullptr || made_ != old->made_ || slider_ != old->slider_) return;
  needs_exact_ = old->needs_exact_;
  if (!made_.empty() && (!can_follow(old->step_, step_, plan_) || input_.crs != old->input_.crs)) return;
  const bool has_new_reference = reference() != old->reference();
  if (has_new_reference && plan_.searched_with.empty()) return;
  if (same_points || !follows_mask()) known_ = old->known_;
  if (has_new_reference) known_.searched_with.clear();
  zoom_ = old->zoom_;
  if (!same_points) known_.classes_counted = 0;
  if (!same_points) known_.spread = known_.histogram = false;
  if (plan_.search && step_.values != old->step_.values && !is_outdated()) known_.is_derived = false;
}

ColumnPtr Stage::make_column(Field field, const Stage* old) {
  const std::size_t index = made_.size();
  if (old != nullptr && index < old->made_.size() && old->made_[index]->field() == field)
    return made_.emplace_back(old->made_[index]);
  auto column = std::make_shared<ResidentColumn>(std::move(field));
  column->allocate(*cloud_->engine().device, cloud_->layout());
  return made_.emplace_back(std::move(column));
}

void Stage::add_written(Field field, const Stage* old) {
  if (field.name.empty()) {
    make_column(std::move(field), old);
    return;
  }
  const auto index = find_field(output_.fields(), field.name);
  // What takes the place of a saved field is saved too, or that field would be lost.
  if (index) field.on_request = field.on_request && output_.columns[*index]->field().on_request;
  const ColumnPtr column = make_column(std::move(field), old);
  (index ? output_.columns[*index] : output_.columns.emplace_back()) = column;
}

void Stage::settle_position(const Stage* old) {
  const std::span axes = std::span(output_.columns).first(3);
  if (std::ranges::equal(axes, std::span(input_.columns).first(3))) return;
  const bool is_plain = is_plain_position(output_.fields());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    cloud_->load(*axes[axis]);
    output_.position[axis] = is_plain ? axes[axis] : make_column(moved_position()[axis], old);
  }
}

void Stage::add_classes(const Stage* old) {
  Device& device = *cloud_->engine().device;
  const auto index = find_field(output_.fields(), class_field);
  if (index) cloud_->load(*(classes_before_ = output_.columns[*index]));
  if (old != nullptr && old->classes_ && old->classes_->field() == *plan_.classes) {
    selection_ = old->selection_;
    classes_ = old->classes_;
  } else {
    selection_ = std::make_shared<Mask>(device, cloud_->layout());
    classes_ = std::make_shared<ResidentColumn>(*plan_.classes);
    classes_->allocate(device, cloud_->layout());
  }
  (index ? output_.columns[*index] : output_.columns.emplace_back()) = classes_;
}

Findings Stage::findings() const {
  Findings all = plan_.findings;
  const Findings found = plan_.report && !known_.written_from.empty() ? plan_.report(known_.found) : known_.found;
  std::ranges::copy(found.values, std::back_inserter(all.values));
  std::ranges::copy(found.warnings, std::back_inserter(all.warnings));
  all.kept = known_.found.kept;
  all.moves = known_.found.moves;
  return all;
}

bool Stage::drops_nothing() const {
  if (output_.position != input_.position) return false;
  return !step_.enabled || selection_ || !(plan_.test || has_threshold(*step_.kind) || step_.inverted);
}

bool Stage::follows_mask() const {
  return plan_.follows_mask || (step_.enabled && step_.kind->reach(step_).kind != Reach::Kind::point);
}

std::vector<std::uint64_t> Stage::input_stamps() const {
  std::vector stamps{input_.position_stamp()};
  for (const ColumnPtr& column : reads_) stamps.push_back(column->stamp());
  return stamps;
}

std::vector<ColumnView> Stage::views_of(std::span<const ColumnPtr> columns) const {
  std::vector<ColumnView> views;
  for (const ColumnPtr& column : columns) views.push_back(cloud_->view(*column));
  return views;
}

std::unique_ptr<SearchJob> Stage::make_job(std::shared_ptr<PointSet> points) const {
  const bool is_capped = plan_.enough > 0 && !needs_exact_;
  const std::uint32_t cap = is_capped ? std::clamp<std::uint64_t>(4 * plan_.enough, least_cap, ~0U) : ~0U;
  Plan plan = plan_;
  if (plan_.compares) {
    input_.reference->prepare();
    plan.search = [reference = input_.reference, name = cloud_->header().name, crs = input_.crs,
                   work = plan_.search](const Search& search) { return reference->serve(search, name, crs, work); };
  }
  return std::make_unique<SearchJob>(*cloud_->engine().device, std::move(points), plan, views_of(reads_),
                                     cloud_->source_index(), cap);
}

void Stage::take_result(SearchJob& job) {
  Findings found = job.take_findings();
  Engine& engine = cloud_->engine();
  const std::span written = std::span(made_).first(plan_.searched_count());
  for (const ColumnPtr& column : written) {
    const std::uint8_t nothing = is_float(column->field().encoding.type) ? 0xFF : 0;
    for (std::uint32_t i = 0; i < cloud_->layout().segments(); ++i)
      engine.device->fill(column->segment(i).data(), nothing, column->segment(i).bytes());
  }
  if (output_.position != input_.position) {
    engine.deriving->transform(cloud_->position(input_), cloud_->live().view(), identity, false,
                               cloud_->position(output_));
  }
  job.deliver(views_of(written));
  known_.found = std::move(found);
  known_.searched_with = job.searched_with();
  index_written(0, written.size());
  known_.is_derived = false;
  known_.cap.reset();
  if (job.cap() != ~0U && engine.device->download(slider_->view().extent).holds(job.cap())) known_.cap = job.cap();
}

/// Of the plan's columns. The copy of the position follows the last of them.
void Stage::index_written(std::size_t first, std::size_t last) {
  Engine& engine = cloud_->engine();
  const MaskView live = cloud_->live().view();
  if (last == plan_.writes.size() && made_.size() > last) {
    const std::vector<ColumnView> axes = views_of(std::span(output_.columns).first(3));
    engine.deriving->transform({axes[0], axes[1], axes[2]}, live, identity, false, cloud_->position(output_));
    last = made_.size();
  }
  for (std::size_t i = first; i < last; ++i) engine.statistics->index_blocks(made_[i]->overwrite(), live);
  known_.written_from = input_stamps();
}

void Stage::derive(const Columns& columns) {
  if (!plan_.fault.empty()) columns.device.fill(columns.faults, 0, sizeof *columns.faults);
  plan_.derive(columns);
  index_written(plan_.searched_count(), plan_.writes.size());
  known_.is_derived = true;
}

void Stage::label(const Mask& input, PointTest test, StepResult* result) {
  Engine& engine = cloud_->engine();
  test.output = selection_->overwrite();
  engine.masking->filter(input.view(), {&test, 1});
  engine.masking->count(test.output, &result->selected);
  const Relabelled classes{classes_before_ ? cloud_->view(*classes_before_) : ColumnView{}, classes_->overwrite(),
                           input.view()};
  engine.labelling->relabel(classes, test.output, plan_.labels,
                            plan_.spares_unscored ? cloud_->view(*slider_) : ColumnView{});
  engine.statistics->index_blocks(classes.after, cloud_->live().view());
}

Clause Stage::threshold_clause(const Mask& input, StepResult* result) {
  Engine& engine = cloud_->engine();
  const ColumnView column = cloud_->view(*slider_);
  const Threshold threshold = threshold_of(step_);
  const KeyRange keys = fixed_keys(column.encoding, threshold.low, threshold.high);
  engine.device->copy(&result->passing, &keys, sizeof keys);
  for (const auto& [side, bound] : {std::pair{Side::low, threshold.low}, {Side::high, threshold.high}}) {
    const auto number = static_cast<double>(bound.number);
    if (bound.kind == Bound::Kind::percentile) {
      engine.statistics->narrow_to_percentile(column, input.view(), side, number, &result->passing);
    } else if (bound.kind == Bound::Kind::deviations) {
      if (!known_.spread) engine.statistics->measure_spread(column, input.view(), &result->spread);
      known_.spread = true;
      engine.statistics->narrow_to_deviations(column.encoding, &result->spread, side, number, &result->passing);
    }
  }
  return {.column = column, .computed = &result->passing};
}

PointTest Stage::test(const Mask& input, StepResult* result) {
  if (!step_.enabled) return {.output = mask_->overwrite()};
  const Columns columns{.device = *cloud_->engine().device,
                        .deriving = *cloud_->engine().deriving,
                        .position = cloud_->position(input_),
                        .reads = views_of(reads_),
                        .writes = views_of(std::span(made_).first(plan_.writes.size())),
                        .live = cloud_->live().view(),
                        .reaching = input.view(),
                        .faults = &result->faults,
                        .found = known_.found};
  if (plan_.derive && !(is_written() && known_.is_derived)) derive(columns);
  if (slider_ && std::exchange(known_.measured, slider_->stamp()) != slider_->stamp())
    known_.spread = known_.histogram = false;
  PointTest test = plan_.test ? plan_.test(columns) : PointTest{};
  if (has_threshold(*step_.kind)) test.clauses.push_back(threshold_clause(input, result));
  test.inverted = step_.inverted;
  if (selection_) label(input, std::exchange(test, {}), result);
  if (output_.position != input_.position) {
    for (const ColumnView& axis : cloud_->position(output_))
      test.clauses.push_back({axis, finite_keys(axis.encoding.type)});
  }
  test.output = mask_->overwrite();
  return test;
}

void Stage::set_zoom(std::optional<KeyRange> keys) {
  zoom_ = keys;
  known_.histogram = false;
}

void Stage::count_classes(const Mask& input, StepResult* result) {
  Engine& engine = cloud_->engine();
  const ColumnView column = cloud_->view(*classes_before_);
  if (std::exchange(known_.classes_counted, classes_before_->stamp()) != classes_before_->stamp()) {
    engine.device->copy(&result->class_extent, column.extent, sizeof(KeyRange));
    engine.statistics->histogram(column, input.view(), column.extent, result->incoming_classes.data());
  }
  engine.statistics->histogram(column, selection_->view(), column.extent, result->selected_classes.data());
}

void Stage::count_histograms(const Mask& input, const Mask& final, StepResult* result) {
  if (classes_before_) count_classes(input, result);
  if (!slider_) return;
  Statistics& statistics = *cloud_->engine().statistics;
  const ColumnView column = cloud_->view(*slider_);
  if (!known_.histogram) {
    cloud_->engine().device->copy(&result->extent, column.extent, sizeof(KeyRange));
    const auto end = static_cast<double>(plan_.slider_end.number);
    if (zoom_) {
      cloud_->engine().device->copy(&result->extent, &*zoom_, sizeof(KeyRange));
    } else if (plan_.slider_end.kind == Bound::Kind::value) {
      const KeyRange keys = keys_between(column.encoding, 0, plan_.slider_end.number);
      cloud_->engine().device->copy(&result->extent, &keys, sizeof keys);
    } else if (plan_.slider_end.kind == Bound::Kind::deviations) {
      if (!known_.spread) statistics.measure_spread(column, input.view(), &result->spread);
      statistics.narrow_to_deviations(column.encoding, &result->spread, Side::high, end, &result->extent);
    } else if (plan_.slider_end.kind == Bound::Kind::percentile) {
      statistics.narrow_to_percentile(column, input.view(), Side::high, end, &result->extent);
    }
    statistics.histogram(column, input.view(), &result->extent, result->incoming.data());
    known_.histogram = true;
  }
  const Mask& shown = selection_ ? *selection_ : final;
  if (&shown == &selection() && !step_.inverted && has_threshold(*step_.kind) && !plan_.test) {
    statistics.histogram_within(column, shown.view(), &result->extent, &result->passing, result->incoming.data(),
                                result->surviving.data());
  } else {
    statistics.histogram(column, shown.view(), &result->extent, result->surviving.data());
  }
}

}  // namespace cloudsieve
