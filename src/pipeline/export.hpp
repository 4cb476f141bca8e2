#pragma once

#include "formats/write.hpp"
#include "pipeline/pipeline.hpp"

namespace cloudsieve {

struct SnapshotOptions {
  bool scores = false;  ///< Include the fields that steps make only on request.
  /// Keep the rejected points too, with this classification.
  std::optional<std::uint8_t> mark;
  /// Hold the fields that would be left out too, as Field::on_request, for a writer that is given names.
  bool all_fields = false;
};

/// What a pipeline shows, on the host and in file order, ready for write_cloud on any thread.
struct Snapshot {
  Table table;
  Selection kept;
};

/// Whether the source has this field only to filter and colour by. Lists of the cloud's fields leave it out.
bool is_unlisted(const ResidentCloud& cloud, const Field& field);
/// Whether it is saved without being named, and without SnapshotOptions::scores.
bool is_saved_unasked(const ResidentCloud& cloud, const Field& field);

/// Waits for the steps. Columns that no step has changed are shared with the source, not copied.
Snapshot take_snapshot(Pipeline& pipeline, const SnapshotOptions& options = {});

}  // namespace cloudsieve
