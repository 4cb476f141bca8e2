#include "pipeline/pipeline.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "steps/change.hpp"

namespace cloudsieve {
namespace {

/// The share of points, in percent, that the colour map may leave out at each end.
constexpr double stray_percent = 0.5;

}  // namespace

Pipeline::Pipeline(Engine& engine, Source source, CloudOptions options, const Progress& progress)
    : engine_(engine),
      cloud_(engine, std::move(source), options, progress),
      paint_limits_(*engine.device, sizeof(KeyRange), Readers::device),
      mailbox_(*engine.device) {}

Footprint Pipeline::footprint() {
  evaluate();
  if (cloud_.is_writable()) {
    footprint_ = cloud_.footprint_tracker().footprint(stack_.schema(), cloud_.live());
  } else if (const std::uint64_t stamp = stack_.schema().position_stamp(); footprint_stamp_ != stamp) {
    footprint_ = cloud_.measure(stack_.schema());
    footprint_stamp_ = stamp;
  }
  Footprint footprint = footprint_;
  for (std::size_t i = 0; i < stack_.done(); ++i) {
    if (!steps()[i].inverted && !steps()[i].labels.any())
      footprint.spacing = std::max(footprint.spacing, stack_.stages()[i].plan().spacing);
  }
  return footprint;
}

void Pipeline::set_steps(std::vector<Step> steps) {
  if (stack_.set_steps(std::move(steps))) ++revision_;
}

void Pipeline::hide(std::vector<std::size_t> parts) {
  if (parts == stack_.hidden()) return;
  stack_.hide(std::move(parts));
  ++revision_;
}

void Pipeline::set_colour_range(std::optional<ColourRange> range) {
  if (std::exchange(colour_range_, range) != range) ++revision_;
}

void Pipeline::set_colouring(const std::string& name, bool by_rank, const Progress& progress) {
  if (colour_name_ == name && by_rank_ == by_rank) return;
  const std::vector<ColumnPtr> columns = choose_colouring(cloud_, stack_.final_schema(), name, by_rank).columns;
  const double share = 1.0 / static_cast<double>(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i)
    cloud_.load(*columns[i], part_of(progress, share * i, share * (i + 1)));
  if (by_rank && sorted_values_.bytes() == 0)
    sorted_values_ = Buffer(*engine_.device, rank_samples * sizeof(Key), Readers::device);
  colour_name_ = name;
  by_rank_ = by_rank;
  ++revision_;
}

Paint Pipeline::paint() {
  const ColourFields colour = cloud_.header().colour.value_or(ColourFields{});
  Paint paint{.kind = colouring_.kind, .gain = colour.gain, .bias = colour.bias, .sorted = sorted_values_.data<Key>()};
  for (std::size_t i = 0; i < colouring_.columns.size(); ++i) paint.columns[i] = cloud_.view(*colouring_.columns[i]);
  if (const Mask* rejected = stack_.rejected()) paint.rejected = rejected->view();
  return paint;
}

void Pipeline::reserve(std::uint64_t points) {
  const std::uint64_t room = cloud_.layout().points;
  if (points <= room) return;
  ResidentCloud::Storage storage = cloud_.enlarged(std::clamp(room + room / 2, points, max_points));
  const std::vector<Step> kept_steps = steps();
  const auto change_storage = [&] {
    stack_.set_steps({});
    cloud_.swap(storage);
    contents_changed(cloud_.header().size);
    stack_.set_steps(kept_steps);
  };
  try {
    change_storage();
  } catch (const std::exception&) {
    change_storage();
    throw;
  }
}

void Pipeline::contents_changed(std::uint64_t points) {
  cloud_.contents_changed(points);
  stack_.points_changed();
  ++revision_;
}

void Pipeline::poll(bool wait) {
  if (cloud_.is_writable() && cloud_.footprint_tracker().poll()) ++revision_;
  try {
    if (stack_.poll(wait)) ++revision_;
  } catch (...) {
    ++revision_;
    throw;
  }
  throw_fault();
}

void Pipeline::throw_fault() {
  if (numbers().revision != revision_) return;
  for (std::size_t i = 0; i < numbers_.steps.size(); ++i) {
    const std::string& fault = stack_.stages()[i].plan().fault;
    if (fault.empty() || numbers_.steps[i].faults == 0) continue;
    std::string message = fault;
    if (stack_.works_in_background()) {
      message += ". It is now switched off, and so are the steps after it";
      stack_.switch_off_from(i);
      ++revision_;
    }
    throw Error("{}", message);
  }
}

void Pipeline::finish(const Progress& progress) {
  const auto is_done = [&] {
    return stack_.done() == steps().size() && std::ranges::none_of(stack_.stages(), &Stage::is_outdated);
  };
  for (evaluate(); !is_done(); evaluate()) {
    stack_.wait(progress);
    poll(true);
  }
  if (std::ranges::all_of(stack_.stages(), [](const Stage& stage) { return stage.plan().fault.empty(); })) return;
  wait_for_numbers();
  throw_fault();
}

void Pipeline::make_exact(std::span<const ColumnPtr> columns, const Progress& progress) {
  if (!stack_.need_exact(columns)) return;
  ++revision_;
  finish(progress);
}

void Pipeline::enable_histograms() {
  with_histograms_ = true;
  ++revision_;
}

void Pipeline::zoom_histogram(std::size_t step, std::optional<KeyRange> keys) {
  stack_.zoom_histogram(step, keys);
  ++revision_;
}

void Pipeline::evaluate() {
  if (evaluated_revision_ == revision_) return;
  const Mapping mapping(*engine_.device);
  if (results_.bytes() < result_bytes(steps().size())) {
    Buffer larger(*engine_.device, result_bytes(steps().size()), Readers::device_and_opengl);
    if (results_.bytes() > 0) engine_.device->copy(larger.data(), results_.data(), results_.bytes());
    results_ = std::move(larger);
  }
  if (const auto painted = colour_name_ ? find_field(stack_.final_schema().fields(), *colour_name_) : std::nullopt)
    stack_.need_exact({&stack_.final_schema().columns[*painted], 1});
  stack_.run(reinterpret_cast<StepResult*>(results_.data() + sizeof(Totals)), with_histograms_);
  if (colour_name_) update_colouring();
  summarise();
  results_.touch();
  evaluated_revision_ = revision_;
}

void Pipeline::update_colouring() {
  Colouring colouring;
  try {
    colouring = choose_colouring(cloud_, stack_.schema(), *colour_name_, by_rank_);
  } catch (const Error&) {
    colouring = choose_colouring(cloud_, stack_.schema(), "", by_rank_);
  }
  const ColumnView first = cloud_.view(*colouring.columns[0]);
  if (colouring == colouring_ && colouring.columns[0]->stamp() == colour_stamp_) return;
  colouring_ = std::move(colouring);
  colour_stamp_ = 0;
  ++paint_revision_;

  const MaskView live = cloud_.live().view();
  auto* limits = paint_limits_.data<KeyRange>();
  engine_.device->copy(limits, first.extent, sizeof *limits);
  if (colouring_.kind == Paint::Kind::scalar) {
    engine_.statistics->narrow_to_percentile(first, live, Side::low, stray_percent, limits);
    engine_.statistics->narrow_to_percentile(first, live, Side::high, 100 - stray_percent, limits);
  }
  if (colouring_.kind == Paint::Kind::rank) engine_.splatting->sample_values(first, live, sorted_values_.data<Key>());
  colour_stamp_ = colouring_.columns[0]->stamp();
}

void Pipeline::summarise() {
  Statistics& statistics = *engine_.statistics;
  const bool is_scalar = colouring_.kind == Paint::Kind::scalar && !colouring_.columns.empty();
  const ColumnView painted = colouring_.columns.empty() ? ColumnView{} : cloud_.view(*colouring_.columns[0]);
  const auto* limits = paint_limits_.data<KeyRange>();
  auto* totals = results_.data<Totals>();
  Summary* summary = &totals->summary;
  const MaskView kept = stack_.mask().view();
  statistics.summarise(cloud_.position(stack_.schema()), is_scalar ? &painted : nullptr, is_scalar ? limits : nullptr,
                       kept, summary);
  engine_.masking->count(kept, &summary->kept);
  if (is_scalar && colour_range_) statistics.span_colours(painted, (*colour_range_)[0], (*colour_range_)[1], summary);
  if (is_scalar && !colour_range_ && is_signed_change(colouring_.name)) statistics.centre_colours(painted, summary);
  if (colouring_.kind == Paint::Kind::classes) {
    engine_.device->copy(&totals->class_extent, painted.extent, sizeof(KeyRange));
    statistics.histogram(painted, kept, painted.extent, totals->classes.data());
  }
}

void Pipeline::request_numbers() {
  if (numbers().revision == revision_ || mailbox_.is_in_flight()) return;
  const Mapping mapping(*engine_.device);
  evaluate();
  posted_.revision = revision_;
  posted_.steps.resize(stack_.done());
  for (std::size_t i = 0; i < stack_.done(); ++i) posted_.steps[i].field = stack_.threshold_field(i);
  posted_classes_.reset();
  if (colouring_.kind == Paint::Kind::classes) posted_classes_ = colouring_.columns[0]->field().encoding;
  mailbox_.post(results_.data(), result_bytes(stack_.done()));
}

const Numbers& Pipeline::numbers() {
  const std::span<const std::byte> message = mailbox_.collect();
  if (message.empty()) return numbers_;
  numbers_ = posted_;
  const auto& totals = *reinterpret_cast<const Totals*>(message.data());
  const Summary& summary = totals.summary;
  if (posted_classes_) numbers_.classes = class_counts(*posted_classes_, totals.class_extent, totals.classes);
  numbers_.kept = summary.kept;
  if (summary.kept > 0) {
    numbers_.bounds = {{summary.min[0], summary.min[1], summary.min[2]},
                       {summary.max[0], summary.max[1], summary.max[2]}};
  }
  numbers_.colour_range = {summary.min[3], summary.max[3]};
  const auto* result = reinterpret_cast<const StepResult*>(&totals + 1);
  for (StepResult& step : numbers_.steps) step = *result++;
  return numbers_;
}

const Numbers& Pipeline::wait_for_numbers() {
  while (numbers().revision != revision_) {
    request_numbers();
    engine_.device->wait();
  }
  if (!stack_.works_in_background()) throw_fault();
  return numbers_;
}

}  // namespace cloudsieve
