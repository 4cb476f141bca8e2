#include "pipeline/extremes.hpp"

#include "pipeline/export.hpp"

namespace cloudsieve {

FieldExtent field_extent(Pipeline& pipeline, std::string_view field) {
  ResidentCloud& cloud = pipeline.cloud();
  Engine& engine = cloud.engine();
  Device& device = *engine.device;
  const Mapping mapping(device);
  pipeline.evaluate();
  const Schema& schema = pipeline.stack().schema();
  pipeline.make_exact({&schema.require(field, cloud.header().name), 1});
  ResidentColumn& column = *schema.require(field, cloud.header().name);
  const ColumnView view = cloud.view(column);
  const MaskView kept = pipeline.stack().mask().view();

  const Scratch<Statistics::Extents> keys(device.arena(), 1);
  engine.statistics->extents({&view, 1}, kept, keys.data());
  FieldExtent extent{column.field(), device.download(keys.data())[0]};
  const Scratch<std::uint64_t> found(device.arena(), 1);
  for (std::size_t end = 0; end < 2 && !extent.keys.empty(); ++end) {
    engine.masking->find_first(view, end == 0 ? extent.keys.low : extent.keys.high, kept, cloud.source_index(),
                               found.data());
    const std::uint64_t indices = device.download(found.data());
    extent.holders[end].source_index = indices >> 32;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      extent.holders[end].position[axis] = cloud.value_at(*schema.position[axis], static_cast<std::uint32_t>(indices));
    }
  }
  return extent;
}

std::vector<FieldExtent> field_extents(Pipeline& pipeline) {
  const Mapping mapping(*pipeline.cloud().engine().device);
  pipeline.evaluate();
  std::vector<FieldExtent> extents;
  for (const Field& field : pipeline.stack().schema().fields()) {
    if (!is_unlisted(pipeline.cloud(), field)) extents.push_back(field_extent(pipeline, field.name));
  }
  return extents;
}

}  // namespace cloudsieve
