#include "pipeline/footprint.hpp"

#include <algorithm>
#include <cmath>

namespace cloudsieve {
namespace {

struct Message {
  std::array<KeyRange, 3> extents;
  std::uint64_t points;
};

}  // namespace

Footprint FootprintTracker::footprint(const Schema& schema, const Mask& live) {
  for (poll();; poll()) {
    if (!mailbox_.is_in_flight() && posted_stamp_ != schema.position_stamp()) post(schema, live);
    if (!mailbox_.is_in_flight() || (in_background_ && footprint_.bounds)) return footprint_;
    engine_.device->wait();
  }
}

void FootprintTracker::post(const Schema& schema, const Mask& live) {
  Device& device = *engine_.device;
  const Mapping mapping(device);
  const Scratch<Message> message(device.arena(), 1);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const ColumnView column = schema.position[axis]->view();
    device.copy(&message.data()->extents[axis], column.extent, sizeof(KeyRange));
    posted_encodings_[axis] = column.encoding;
  }
  engine_.masking->count(live.view(), &message.data()->points);
  mailbox_.post(reinterpret_cast<const std::byte*>(message.data()), sizeof(Message));
  posted_stamp_ = schema.position_stamp();
}

bool FootprintTracker::poll() {
  const std::span<const std::byte> bytes = mailbox_.collect();
  if (bytes.empty()) return false;
  const auto& message = *reinterpret_cast<const Message*>(bytes.data());
  points_ = message.points;
  footprint_ = {};
  if (std::ranges::any_of(message.extents, &KeyRange::empty)) return true;
  Bounds bounds;
  std::array<double, 3> sides{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    bounds.min[axis] = value_of(posted_encodings_[axis], message.extents[axis].low);
    bounds.max[axis] = value_of(posted_encodings_[axis], message.extents[axis].high);
    sides[axis] = bounds.max[axis] - bounds.min[axis];
  }
  // The points are in no order, so all that is known is that they share the box's largest face.
  std::ranges::sort(sides);
  const auto points = static_cast<double>(points_);
  footprint_ = {bounds, std::max(std::sqrt(sides[2]) * std::sqrt(sides[1] / points), sides[2] / points)};
  return true;
}

}  // namespace cloudsieve
