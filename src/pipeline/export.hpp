#pragma once

#include "formats/write.hpp"
#include "pipeline/pipeline.hpp"

namespace cloudsieve {

struct SnapshotOptions {
  bool scores = false;  ///< Include the fields that --sor and --radius make.
  /// Keep the rejected points too, with this classification.
  std::optional<std::uint8_t> mark;
};

/// What a pipeline shows, on the host and in file order, ready for write_cloud on any thread.
struct Snapshot {
  Table table;
  Selection kept;
};

/// Waits for the steps. Columns that no step has changed are shared with the source, not copied.
Snapshot take_snapshot(Pipeline& pipeline, const SnapshotOptions& options = {});

}  // namespace cloudsieve
