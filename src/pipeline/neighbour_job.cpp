#include "pipeline/neighbour_job.hpp"

#include "core/error.hpp"

namespace cloudsieve {
namespace {

constexpr Number ground_class = 2;
/// In steps of an integer grid. A point exactly R away stays within R whichever way its coordinates were rounded.
constexpr double radius_slack = 1e-5;

}  // namespace

bool same_job(const Action& a, const Action& b) {
  if (a.index() != b.index()) return false;
  if (const auto* sor = std::get_if<SorStep>(&a)) return sor->neighbours == std::get<SorStep>(b).neighbours;
  if (const auto* radius = std::get_if<RadiusStep>(&a)) return radius->radius == std::get<RadiusStep>(b).radius;
  return a == b;
}

NeighbourJob::NeighbourJob(ResidentCloud& cloud, const Schema& schema, const Mask& mask, Action action)
    : cloud_(cloud), action_(std::move(action)) {
  const Encoding& encoding = schema.position[0]->field().encoding;
  grid_step_ = is_float(encoding.type) ? 0 : encoding.scale;
  Deriving::Tags tags;
  if (std::holds_alternative<VoxelStep>(action_)) tags.column = cloud.source_index();
  if (std::holds_alternative<HagStep>(action_)) {
    tags.column = cloud.view(*schema.require("classification", cloud.header().name));
    tags.keys = keys_passing(tags.column.encoding, Side::low, ground_class)
                    .common(keys_passing(tags.column.encoding, Side::high, ground_class));
  }
  Engine& engine = cloud.engine();
  list_.count = cloud.count(mask);
  memory_ = engine.device->allocate((list_.count + std::size_t{1}) * sizeof(ListedPoint));
  list_.points = reinterpret_cast<ListedPoint*>(memory_.get());
  engine.deriving->list(cloud.position(schema), mask.view(), tags, list_.points);
  engine.device->wait();
}

void NeighbourJob::work(Engine& engine) {
  const Progress progress = [this](double fraction) {
    progress_ = fraction;
    if (cancelled_) throw Cancelled();
  };
  Neighbours& neighbours = *engine.neighbours;
  if (const auto* voxel = std::get_if<VoxelStep>(&action_)) {
    neighbours.pick_voxels(list_, voxel->size, voxel->centroid, progress);
  } else if (const auto* sor = std::get_if<SorStep>(&action_)) {
    neighbours.mean_distances(list_, sor->neighbours, progress);
  } else if (const auto* radius = std::get_if<RadiusStep>(&action_)) {
    neighbours.count_within(list_, radius->radius + radius_slack * grid_step_, progress);
  } else if (!neighbours.heights_above(list_, progress)) {
    throw Error("--hag needs ground, but no point of class 2 reaches it in {}", cloud_.header().name);
  }
  engine.device->arena().trim();
}

void NeighbourJob::start() {
  auto engine = std::make_unique<Engine>(cloud_.engine().device->backend(), Graphics::none);
  thread_ = std::async(std::launch::async, [this, engine = std::move(engine)] {
    engine->device->adopt_thread();
    work(*engine);
  });
}

bool NeighbourJob::is_running() const {
  return thread_.valid() && thread_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

void NeighbourJob::join() {
  if (thread_.valid()) thread_.get();
}

void NeighbourJob::deliver(const ColumnView& score, const PositionView* position) const {
  cloud_.engine().deriving->unlist(list_.points, list_.count, score, position);
  cloud_.engine().device->wait();
}

}  // namespace cloudsieve
