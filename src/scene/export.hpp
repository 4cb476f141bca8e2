#pragma once

#include "io/write.hpp"
#include "scene/scene.hpp"

namespace cloudsieve {

/// What a scene shows, on the host and in file order, ready for write_cloud on any thread.
struct Snapshot {
  Table table;
  Selection kept;
};

/// Waits for the device. Columns that no step has changed are shared with the source, not copied.
Snapshot take_snapshot(Scene& scene);

}  // namespace cloudsieve
