#pragma once

#include "io/write.hpp"
#include "scene/scene.hpp"

namespace cloudsieve {

struct SnapshotOptions {
  bool scores = false;  ///< Include the fields that --sor and --radius make.
  /// Keep the rejected points too, with this classification.
  std::optional<std::uint8_t> mark;
};

/// What a scene shows, on the host and in file order, ready for write_cloud on any thread.
struct Snapshot {
  Table table;
  Selection kept;
};

/// Waits for the steps. Columns that no step has changed are shared with the source, not copied.
Snapshot take_snapshot(Scene& scene, const SnapshotOptions& options = {});

}  // namespace cloudsieve
