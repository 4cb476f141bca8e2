#pragma once

#include <optional>

#include "compute/engine.hpp"
#include "core/bounds.hpp"
#include "memory/mailbox.hpp"
#include "pipeline/mask.hpp"
#include "pipeline/resident_column.hpp"

namespace cloudsieve {

/// Where a cloud lies and how dense it is, for framing it and sizing its points.
struct Footprint {
  std::optional<Bounds> bounds;
  double spacing = 0;  ///< A typical distance between neighbours.
};

/// The footprint of a cloud that may change for every frame, from one small copy of its extents and its count.
class FootprintTracker {
 public:
  explicit FootprintTracker(Engine& engine) : engine_(engine), mailbox_(*engine.device) {}

  /// From now on footprint() waits only while it has no box at all, and may otherwise be a frame late.
  void work_in_background() { in_background_ = true; }
  Footprint footprint(const Schema& schema, const Mask& live);
  /// Whether newer numbers have arrived. Never waits.
  bool poll();
  /// The live points, as of the latest footprint.
  [[nodiscard]] std::uint64_t points() const { return points_; }

 private:
  void post(const Schema& schema, const Mask& live);

  Engine& engine_;
  Mailbox mailbox_;
  bool in_background_ = false;
  std::uint64_t posted_stamp_ = 0;
  std::array<Encoding, 3> posted_encodings_;
  Footprint footprint_;
  std::uint64_t points_ = 0;
};

}  // namespace cloudsieve
