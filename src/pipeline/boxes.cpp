#include "pipeline/boxes.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "pipeline/pipeline.hpp"

namespace cloudsieve {
namespace {

Device& device_of(Pipeline& pipeline) { return *pipeline.cloud().engine().device; }

ClusteredPoints all_clusters(Pipeline& pipeline) {
  const std::string& name = pipeline.cloud().header().name;
  if (!cluster_column(pipeline.stack().final_schema()))
    throw Error(R"({} has no field "{}" to make boxes by; make it with a step such as --cluster 0.5:10)", name,
                cluster_field);
  pipeline.finish();
  ClusteredPoints points = clustered_points(pipeline, 0, 1);
  const Scratch<Statistics::Extents> extents(device_of(pipeline).arena(), 1);
  pipeline.cloud().engine().statistics->extents({&points.cluster, 1}, points.mask, extents.data());
  const KeyRange keys = device_of(pipeline).download(extents.data())[0];
  const double last = keys.empty() ? 0 : value_of(points.cluster.encoding, keys.high);
  if (last >= max_listed_boxes) {
    throw Error(
        "{}: boxes are for clusters numbered below {}, but there is a cluster {:.0f}; keep fewer, as with a greater "
        "MIN",
        name, with_commas(max_listed_boxes), last);
  }
  points.count = static_cast<std::uint32_t>(std::max(last, 0.0)) + 1;
  return points;
}

}  // namespace

ColumnPtr cluster_column(const Schema& schema) {
  const auto index = find_field(schema.fields(), cluster_field);
  return index ? schema.columns[*index] : nullptr;
}

ClusteredPoints clustered_points(Pipeline& pipeline, std::uint32_t first, std::uint32_t count) {
  const Schema& schema = pipeline.stack().schema();
  ResidentCloud& cloud = pipeline.cloud();
  return {cloud.position(schema), cloud.view(*cluster_column(schema)), pipeline.stack().mask().view(), first, count};
}

MeasuredBoxes::MeasuredBoxes(Pipeline& pipeline) : MeasuredBoxes(device_of(pipeline), all_clusters(pipeline)) {}

MeasuredBoxes::MeasuredBoxes(Pipeline& pipeline, std::uint32_t cluster)
    : MeasuredBoxes(device_of(pipeline), clustered_points(pipeline, cluster, 1)) {}

MeasuredBoxes::MeasuredBoxes(Device& device, const ClusteredPoints& points)
    : device_(device),
      points_(points),
      boxing_(algorithms_for<Boxing>(device)),
      work_(device.arena(), boxing_->work_bytes(points, BoxDetail::centroids)) {
  boxing_->enclose(points_, BoxDetail::centroids, work_.data());
  size_ = device.download(boxing_->count(points_, work_.data()));
}

void MeasuredBoxes::write(const BoxArrays& arrays) const { boxing_->list(points_, work_.data(), arrays); }

std::vector<ClusterBox> MeasuredBoxes::download() const {
  if (size_ == 0) return {};
  const auto arrays_in = [&](std::byte* memory) {
    const auto next = [&]<class T>(T*& array) {
      array = reinterpret_cast<T*>(std::exchange(memory, memory + size_ * sizeof(T)));
    };
    BoxArrays arrays{};
    next(arrays.cluster);
    next(arrays.points);
    next(arrays.bounds);
    next(arrays.centroid);
    next(arrays.upright);
    return arrays;
  };
  std::vector<std::byte> bytes(size_ * sizeof(ClusterBox));
  const Scratch<std::byte> listed(device_.arena(), bytes.size());
  write(arrays_in(listed.data()));
  device_.download(bytes.data(), listed.data(), bytes.size());
  const auto [cluster, points, bounds, centroid, upright] = arrays_in(bytes.data());
  std::vector<ClusterBox> boxes(size_);
  for (std::size_t i = 0; i < size_; ++i) boxes[i] = {cluster[i], points[i], bounds[i], centroid[i], upright[i]};
  return boxes;
}

std::vector<ClusterBox> boxes_of(Pipeline& pipeline) {
  const Mapping mapping(device_of(pipeline));
  return MeasuredBoxes(pipeline).download();
}

bool PickedCluster::is_current(Pipeline& pipeline) const {
  const ColumnPtr column = cluster_column(pipeline.stack().schema());
  return column && column->stamp() == stamp;
}

std::optional<PickedCluster> cluster_of(Pipeline& pipeline, std::uint32_t point) {
  const Mapping mapping(device_of(pipeline));
  pipeline.evaluate();
  const ColumnPtr column = cluster_column(pipeline.stack().schema());
  if (!column) return std::nullopt;
  pipeline.cloud().load(*column);
  const double cluster = pipeline.cloud().value_at(*column, point);
  if (!(cluster >= 0 && cluster < 0x1p31) || cluster != std::trunc(cluster)) return std::nullopt;
  const std::vector<ClusterBox> boxes = MeasuredBoxes(pipeline, static_cast<std::uint32_t>(cluster)).download();
  return boxes.empty() ? std::nullopt : std::optional(PickedCluster{boxes[0], column->stamp()});
}

}  // namespace cloudsieve
