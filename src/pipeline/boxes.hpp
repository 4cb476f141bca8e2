#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compute/boxes/boxing.hpp"
#include "pipeline/resident_column.hpp"

namespace cloudsieve {

class Pipeline;

/// Boxes are of the kept points, where the last step leaves them, by this field, wherever it came from.
inline constexpr std::string_view cluster_field = "cluster";
/// Only clusters with lower numbers can be listed.
inline constexpr std::uint32_t max_listed_boxes = 1U << 24;

struct ClusterBox {
  std::int64_t cluster;
  std::int64_t points;
  std::array<double, 6> bounds;  ///< The least corner, and then the greatest.
  std::array<double, 3> centroid;
  UprightBox upright;
};

/// Null if there is no such field.
ColumnPtr cluster_column(const Schema& schema);
/// Of the steps that are done, which have that field. Within a Mapping, after Pipeline::evaluate().
ClusteredPoints clustered_points(Pipeline& pipeline, std::uint32_t first, std::uint32_t count);

/// Boxes that have been measured on the device. It lives within one Mapping.
class MeasuredBoxes {
 public:
  /// All, once the steps have finished. Waits for their number. Throws an Error if there is no such field.
  explicit MeasuredBoxes(Pipeline& pipeline);
  /// That of one cluster, by the steps that are done.
  MeasuredBoxes(Pipeline& pipeline, std::uint32_t cluster);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Queues the writing.
  void write(const BoxArrays& arrays) const;
  [[nodiscard]] std::vector<ClusterBox> download() const;

 private:
  MeasuredBoxes(Device& device, const ClusteredPoints& points);

  Device& device_;
  ClusteredPoints points_;
  std::unique_ptr<Boxing> boxing_;
  Scratch<std::byte> work_;
  std::size_t size_;
};

/// Waits for the device.
std::vector<ClusterBox> boxes_of(Pipeline& pipeline);

struct PickedCluster {
  ClusterBox box;
  std::uint64_t stamp;  ///< Of the column that numbered it.

  /// Whether its number still means the same points.
  [[nodiscard]] bool is_current(Pipeline& pipeline) const;
};
/// That of the point at this place in the cloud, if it is in one. Waits for the device.
std::optional<PickedCluster> cluster_of(Pipeline& pipeline, std::uint32_t point);

}  // namespace cloudsieve
