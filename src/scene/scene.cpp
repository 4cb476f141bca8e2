#include "scene/scene.hpp"

#include <cstring>

namespace cloudsieve {
namespace {

/// The share of points, in percent, that the colour map may leave out at each end.
constexpr double stray_percent = 0.5;

}  // namespace

Scene::Scene(Engine& engine, Source source, CloudOptions options)
    : engine_(engine),
      cloud_(engine, std::move(source), options),
      paint_limits_(*engine.device, sizeof(KeyRange), Readers::device),
      mailbox_(*engine.device) {}

const Footprint& Scene::footprint() {
  if (!footprint_) footprint_ = cloud_.measure(stack_.schema());
  return *footprint_;
}

void Scene::set_steps(std::vector<Step> steps) {
  if (stack_.set_steps(std::move(steps))) ++revision_;
}

void Scene::set_colouring(const std::string& name) {
  Colouring colouring = choose_colouring(cloud_, stack_.schema(), name);
  if (colouring == colouring_) return;
  colouring_ = std::move(colouring);
  ++revision_;
  ++paint_revision_;
}

void Scene::enable_histograms() {
  with_histograms_ = true;
  ++revision_;
}

void Scene::evaluate() {
  if (evaluated_revision_ == revision_) return;
  const Mapping mapping(*engine_.device);
  if (results_.bytes() < result_bytes()) {
    results_ = Buffer(*engine_.device, result_bytes(), Readers::device_and_opengl);
    stack_.invalidate();
  }
  stack_.run(reinterpret_cast<StepResult*>(results_.data() + sizeof(Summary)), with_histograms_);
  summarise();
  results_.touch();
  evaluated_revision_ = revision_;
}

void Scene::summarise() {
  Statistics& statistics = *engine_.statistics;
  const bool is_scalar = colouring_.kind == Paint::Kind::scalar && !colouring_.columns.empty();
  const ColumnView painted = is_scalar ? cloud_.view(*colouring_.columns[0]) : ColumnView{};
  auto* limits = paint_limits_.data<KeyRange>();
  if (is_scalar && limits_revision_ != paint_revision_) {
    engine_.device->copy(limits, painted.extent, sizeof *limits);
    statistics.narrow_to_percentile(painted, cloud_.live().view(), Side::low, stray_percent, limits);
    statistics.narrow_to_percentile(painted, cloud_.live().view(), Side::high, 100 - stray_percent, limits);
    limits_revision_ = paint_revision_;
  }
  auto* summary = results_.data<Summary>();
  const MaskView kept = stack_.mask().view();
  statistics.summarise(cloud_.position(stack_.schema()), is_scalar ? &painted : nullptr, is_scalar ? limits : nullptr,
                       kept, summary);
  engine_.masking->count(kept, &summary->kept);
}

void Scene::request_numbers() {
  if (numbers().revision == revision_ || mailbox_.is_in_flight()) return;
  const Mapping mapping(*engine_.device);
  evaluate();
  posted_.revision = revision_;
  posted_.steps.resize(steps().size());
  for (std::size_t i = 0; i < steps().size(); ++i) posted_.steps[i].field = stack_.threshold_field(i);
  mailbox_.post(results_.data(), result_bytes());
}

const Numbers& Scene::numbers() {
  const std::span<const std::byte> message = mailbox_.collect();
  if (message.empty()) return numbers_;
  numbers_ = posted_;
  const auto& summary = *reinterpret_cast<const Summary*>(message.data());
  numbers_.kept = summary.kept;
  if (summary.kept > 0) {
    numbers_.bounds = {{summary.min[0], summary.min[1], summary.min[2]},
                       {summary.max[0], summary.max[1], summary.max[2]}};
  }
  numbers_.colour_range = {summary.min[3], summary.max[3]};
  const auto* result = reinterpret_cast<const StepResult*>(&summary + 1);
  for (StepResult& step : numbers_.steps) step = *result++;
  return numbers_;
}

const Numbers& Scene::wait_for_numbers() {
  while (numbers().revision != revision_) {
    request_numbers();
    engine_.device->wait();
  }
  return numbers_;
}

std::vector<FieldExtent> Scene::field_extents() {
  Device& device = *engine_.device;
  const Mapping mapping(device);
  evaluate();
  const Scratch<Statistics::Extents> found(device.arena(), 1);
  std::vector<FieldExtent> extents;
  for (const ColumnPtr& column : stack_.schema().columns) {
    const ColumnView view = cloud_.view(*column);
    engine_.statistics->extents({&view, 1}, stack_.mask().view(), found.data());
    extents.push_back({column->field(), device.download(found.data())[0]});
  }
  return extents;
}

void Scene::apply() {
  const Mapping mapping(*engine_.device);
  evaluate();
  history_.push_back({steps(), cloud_.apply(stack_.mask())});
  stack_.set_steps({});
  points_moved();
}

std::vector<Step> Scene::applied_steps() const {
  std::vector<Step> steps;
  for (const AppliedSteps& applied : history_) steps.insert(steps.end(), applied.steps.begin(), applied.steps.end());
  return steps;
}

void Scene::undo() {
  if (!can_undo()) return;
  cloud_.undo(history_.back().points);
  points_moved();
  std::vector<Step> steps = std::move(history_.back().steps);
  history_.pop_back();
  stack_.set_steps(std::move(steps));
}

void Scene::points_moved() {
  stack_.invalidate();
  footprint_.reset();
  ++revision_;
  ++paint_revision_;
}

}  // namespace cloudsieve
