#include "pipeline/stage.hpp"

#include <algorithm>

#include "pipeline/point_tests.hpp"

namespace cloudsieve {
namespace {

using enum ScalarType;

/// Replaces a field of the same name.
void add_to(Schema& schema, const ColumnPtr& column) {
  const auto index = find_field(schema.fields(), column->field().name);
  (index ? schema.columns[*index] : schema.columns.emplace_back()) = column;
}

PositionView overwrite(const std::array<ColumnPtr, 3>& columns) {
  return {columns[0]->overwrite(), columns[1]->overwrite(), columns[2]->overwrite()};
}

}  // namespace

Stage::Stage(ResidentCloud& cloud, Schema input, Step step, const Stage* old, bool same_points)
    : cloud_(&cloud), step_(std::move(step)), input_(std::move(input)), output_(input_) {
  mask_ = old != nullptr ? old->mask_ : std::make_shared<Mask>(*cloud.engine().device, cloud.layout());
  if (!step_.enabled) return;
  const auto require = [&](std::string_view name) {
    const ColumnPtr& column = input_.require(name, cloud.header().name);
    cloud.load(*column);
    return column;
  };
  const auto add_score = [&](const char* name, ScalarType type) {
    threshold_ = make_column({name, {type}}, old);
    threshold_->is_score = true;
    add_to(output_, threshold_);
  };

  const Action& action = step_.action;
  if (const auto* range = std::get_if<RangeStep>(&action)) {
    threshold_ = require(range->field);
    low_ = range->low;
    high_ = range->high;
  } else if (std::holds_alternative<ClassStep>(action)) {
    threshold_ = require("classification");
  } else if (const auto* sor = std::get_if<SorStep>(&action)) {
    add_score("mean_distance", float32);
    high_ = {Bound::Kind::deviations, sor->deviations};
  } else if (const auto* radius = std::get_if<RadiusStep>(&action)) {
    add_score("neighbours", uint32);
    low_ = {Bound::Kind::value, radius->neighbours};
  } else if (const auto* voxel = std::get_if<VoxelStep>(&action)) {
    make_column({"chosen", {uint8}}, old);
    if (voxel->centroid) make_position(old);
  } else if (std::holds_alternative<HagStep>(action)) {
    require("classification");
    add_to(output_, make_column({"hag", {float32}}, old));
  } else if (std::holds_alternative<TransformStep>(action)) {
    make_position(old);
    make_normals(old);
  } else {
    // Now rather than in a frame, for the errors and the uploads.
    const Mapping mapping(*cloud.engine().device);
    point_test(cloud, input_, action);
  }

  if (old == nullptr || made_ != old->made_) return;
  moved_from_ = old->moved_from_;
  if (same_points && threshold_ == old->threshold_ && (made_.empty() || same_job(action, old->step_.action)))
    known_ = old->known_;
}

ColumnPtr Stage::make_column(Field field, const Stage* old) {
  const std::size_t index = made_.size();
  if (old != nullptr && index < old->made_.size() && old->made_[index]->field() == field) {
    return made_.emplace_back(old->made_[index]);
  }
  auto column = std::make_shared<ResidentColumn>(std::move(field));
  column->allocate(*cloud_->engine().device, cloud_->layout());
  return made_.emplace_back(std::move(column));
}

void Stage::make_position(const Stage* old) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    output_.columns[axis] = output_.position[axis] = make_column({input_.columns[axis]->field().name, {float64}}, old);
  }
}

void Stage::make_normals(const Stage* old) {
  const Matrix& matrix = std::get<TransformStep>(step_.action).matrix;
  if (normal_matrix(matrix) == identity) return;
  const std::vector<Field> fields = input_.fields();
  for (const std::string prefix : {"n", "normal_", "normal"}) {
    std::vector<std::size_t> found;
    for (const char axis : {'x', 'y', 'z'}) {
      if (const auto index = find_field(fields, prefix + axis)) found.push_back(*index);
    }
    if (found.size() < 3) continue;
    for (const std::size_t index : found) {
      cloud_->load(*input_.columns[index]);
      output_.columns[index] =
          make_column({fields[index].name, {fields[index].encoding.type == float64 ? float64 : float32}}, old);
    }
    normals_ = std::move(found);
    return;
  }
}

void Stage::index(const ColumnPtr& column) const {
  cloud_->engine().statistics->index_blocks(column->view(), cloud_->live().view());
}

std::unique_ptr<NeighbourJob> Stage::make_job(const Mask& input) const {
  return std::make_unique<NeighbourJob>(*cloud_, input_, input, step_.action);
}

void Stage::take_result(const NeighbourJob& job) {
  // Points that did not reach the step get NaN, or a count of 0.
  ResidentColumn& score = *made_[0];
  for (std::uint32_t i = 0; i < cloud_->layout().segments(); ++i) {
    cloud_->engine().device->fill(score.segment(i).data(), is_float(score.field().encoding.type) ? 0xFF : 0,
                                  score.segment(i).bytes());
  }
  std::optional<PositionView> position;
  if (made_.size() > 1) {
    position = overwrite(output_.position);
    cloud_->engine().deriving->transform(cloud_->position(input_), cloud_->live().view(), identity, false, *position);
  }
  job.deliver(score.overwrite(), position ? &*position : nullptr);
  for (const ColumnPtr& column : made_) index(column);
  known_.score = true;
}

void Stage::move_points(const Matrix& matrix) {
  std::uint64_t stamp = input_.position[0]->stamp();
  for (const std::size_t index : normals_) stamp = std::max(stamp, input_.columns[index]->stamp());
  if (moved_from_ == std::pair{matrix, stamp}) return;
  Deriving& deriving = *cloud_->engine().deriving;
  const MaskView live = cloud_->live().view();
  deriving.transform(cloud_->position(input_), live, matrix, false, overwrite(output_.position));
  if (!normals_.empty()) {
    const auto view = [&](std::size_t axis) { return cloud_->view(*input_.columns[normals_[axis]]); };
    deriving.transform({view(0), view(1), view(2)}, live, normal_matrix(matrix), true,
                       overwrite({made_[3], made_[4], made_[5]}));
  }
  for (const ColumnPtr& column : made_) index(column);
  moved_from_ = {matrix, stamp};
}

Clause Stage::threshold_clause(const Mask& input, StepResult* result) {
  Engine& engine = cloud_->engine();
  const ColumnView column = cloud_->view(*threshold_);
  const KeyRange keys = fixed_keys(column.encoding, low_, high_);
  engine.device->copy(&result->passing, &keys, sizeof keys);
  for (const auto& [side, bound] : {std::pair{Side::low, low_}, {Side::high, high_}}) {
    const auto number = static_cast<double>(bound.number);
    if (bound.kind == Bound::Kind::percentile) {
      engine.statistics->narrow_to_percentile(column, input.view(), side, number, &result->passing);
    } else if (bound.kind == Bound::Kind::deviations) {
      if (!std::exchange(known_.spread, true)) engine.statistics->measure_spread(column, input.view(), &result->spread);
      engine.statistics->narrow_to_deviations(column.encoding, &result->spread, side, number, &result->passing);
    }
  }
  return {.column = column, .computed = &result->passing};
}

PointTest Stage::test(const Mask& input, StepResult* result) {
  if (!step_.enabled) return {.output = mask_->overwrite()};
  PointTest test = point_test(*cloud_, input_, step_.action);
  if (threshold_ && !std::holds_alternative<ClassStep>(step_.action))
    test.clauses.push_back(threshold_clause(input, result));
  if (std::holds_alternative<VoxelStep>(step_.action)) test.clauses.push_back({made_[0]->view(), {1, 1}});
  if (const auto* transform = std::get_if<TransformStep>(&step_.action)) {
    move_points(transform->matrix);
    // A point that overflows has no position any more.
    for (const ColumnView& axis : cloud_->position(output_)) test.clauses.push_back({axis, finite_keys(float64)});
  }
  test.inverted = step_.inverted;
  test.output = mask_->overwrite();
  return test;
}

void Stage::count_histograms(const Mask& input, const Mask& final, StepResult* result) {
  if (!threshold_) return;
  Engine& engine = cloud_->engine();
  const ColumnView column = cloud_->view(*threshold_);
  if (!std::exchange(known_.histogram, true)) {
    engine.device->copy(&result->extent, column.extent, sizeof(KeyRange));
    // A score's tail is long, and would squeeze the part that matters into a few pixels of the slider.
    if (std::holds_alternative<SorStep>(step_.action)) {
      engine.statistics->narrow_to_deviations(column.encoding, &result->spread, Side::high, 6, &result->extent);
    } else if (std::holds_alternative<RadiusStep>(step_.action)) {
      engine.statistics->narrow_to_percentile(column, input.view(), Side::high, 90, &result->extent);
    }
    engine.statistics->histogram(column, input.view(), &result->extent, result->incoming.data());
  }
  if (&final == mask_.get() && !step_.inverted && !std::holds_alternative<ClassStep>(step_.action)) {
    engine.statistics->histogram_within(column, final.view(), &result->extent, &result->passing,
                                        result->incoming.data(), result->surviving.data());
  } else {
    engine.statistics->histogram(column, final.view(), &result->extent, result->surviving.data());
  }
}

}  // namespace cloudsieve
