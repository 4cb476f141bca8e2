#include "pipeline/neighbour_job.hpp"

#include "compute/spatial/neighbours.hpp"
#include "compute/spatial/voxels.hpp"
#include "core/error.hpp"

namespace cloudsieve {
namespace {

constexpr Number ground_class = 2;

template <class T>
T* as(const Allocation& memory) {
  return reinterpret_cast<T*>(memory.get());
}

}  // namespace

bool same_job(const Action& a, const Action& b) {
  if (a.index() != b.index()) return false;
  if (const auto* sor = std::get_if<SorStep>(&a)) return sor->neighbours == std::get<SorStep>(b).neighbours;
  if (const auto* radius = std::get_if<RadiusStep>(&a)) return radius->radius == std::get<RadiusStep>(b).radius;
  return a == b;
}

NeighbourJob::NeighbourJob(ResidentCloud& cloud, const Schema& schema, const Mask& mask, Action action)
    : cloud_(cloud),
      action_(std::move(action)),
      set_(*cloud.engine().device, cloud.position(schema), mask.view(), cloud.count(mask), cloud.source_index()) {
  Device& device = *cloud.engine().device;
  const std::size_t room = set_.size() + std::size_t{1};
  score_ = device.allocate(room * sizeof(float));
  if (const auto* voxel = std::get_if<VoxelStep>(&action_); voxel != nullptr && voxel->centroid) {
    for (Allocation& axis : centroids_) axis = device.allocate(room * sizeof(double));
  }
  if (std::holds_alternative<HagStep>(action_)) {
    const ColumnView classes = cloud.view(*schema.require("classification", cloud.header().name));
    is_ground_ = device.allocate(room);
    set_.gather_flags(device, classes,
                      keys_passing(classes.encoding, Side::low, ground_class)
                          .common(keys_passing(classes.encoding, Side::high, ground_class)),
                      as<std::uint8_t>(is_ground_));
    device.wait();
  }
}

void NeighbourJob::work(Device& device) {
  const Progress progress = [this](double fraction) {
    progress_ = fraction;
    if (cancelled_) throw Cancelled();
  };
  const auto neighbours = algorithms_for<Neighbours>(device);
  if (const auto* voxel = std::get_if<VoxelStep>(&action_)) {
    algorithms_for<Voxels>(device)->pick_voxels(
        set_, voxel->size, as<std::uint8_t>(score_),
        {as<double>(centroids_[0]), as<double>(centroids_[1]), as<double>(centroids_[2])}, progress);
  } else if (const auto* sor = std::get_if<SorStep>(&action_)) {
    neighbours->mean_distances(set_, sor->neighbours, as<float>(score_), progress);
  } else if (const auto* radius = std::get_if<RadiusStep>(&action_)) {
    neighbours->count_within(set_, radius->radius, as<std::uint32_t>(score_), progress);
  } else if (!neighbours->heights_above(set_, as<std::uint8_t>(is_ground_), as<float>(score_), progress)) {
    throw Error("--hag needs ground, but no point of class 2 reaches it in {}", cloud_.header().name);
  }
  device.arena().trim();
}

void NeighbourJob::start() {
  auto device = open_device(cloud_.engine().device->backend(), Graphics::none);
  thread_ = std::async(std::launch::async, [this, device = std::move(device)] {
    device->adopt_thread();
    work(*device);
  });
}

bool NeighbourJob::is_running() const {
  return thread_.valid() && thread_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

void NeighbourJob::join() {
  if (thread_.valid()) thread_.get();
}

void NeighbourJob::deliver(const ColumnView& score, const PositionView* position) const {
  Device& device = *cloud_.engine().device;
  set_.scatter(device, score_.get(), score);
  for (std::size_t axis = 0; axis < 3 && position != nullptr; ++axis)
    set_.scatter(device, centroids_[axis].get(), (*position)[axis]);
  device.wait();
}

}  // namespace cloudsieve
