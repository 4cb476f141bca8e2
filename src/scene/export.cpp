#include "scene/export.hpp"

namespace cloudsieve {

Snapshot take_snapshot(Scene& scene) {
  scene.wait_for_numbers();
  Cloud& cloud = scene.cloud();
  Snapshot snapshot{cloud.header(), cloud.in_file_order(scene.stack().mask())};
  for (const ColumnPtr& column : scene.stack().schema().columns)
    snapshot.table.columns.push_back(cloud.download(*column));
  return snapshot;
}

}  // namespace cloudsieve
