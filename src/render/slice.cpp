#include "render/slice.hpp"

#include <glm/matrix.hpp>

namespace cloudsieve {

glm::dmat3 section_axes(Up up) {
  const Camera level{.up_axis = up};
  return {level.right(), level.forward(), level.zenith()};
}

Matrix placement_of(const Layer& layer, Up up) {
  return matrix_rows(glm::dmat4(glm::transpose(section_axes(up))) * layer.drawn_matrix());
}

void Slice::adjust(Projection& projection) const {
  const double middle = 0.5 * projection.height;
  for (std::size_t axis = 0; axis < 3; ++axis) projection.y[axis] *= static_cast<float>(stretch);
  projection.y[3] = static_cast<float>((projection.y[3] - middle) * stretch + middle);
  projection.point_size = static_cast<float>(dot);
  projection.min_point_size = projection.max_point_size = dot;
}

MaskView SliceMask::update(const Layer& layer, const Slice& slice) {
  Pipeline& pipeline = *layer.pipeline;
  ResidentCloud& cloud = pipeline.cloud();
  pipeline.evaluate();
  if (pipeline_.lock() != layer.pipeline || !mask_ || mask_->view().blocks != cloud.layout().blocks()) {
    mask_.emplace(*cloud.engine().device, cloud.layout());
    pipeline_ = layer.pipeline;
    revision_ = 0;
  }
  const std::array<Band, 2> bands = slice.section.bands(placement_of(layer, slice.up));
  if (revision_ == pipeline.revision() && bands_ == bands) return mask_->view();
  const PointTest test{.bands = {bands.begin(), bands.end()},
                       .position = cloud.position(pipeline.stack().schema()),
                       .output = mask_->overwrite()};
  cloud.engine().masking->filter(pipeline.stack().mask().view(), {&test, 1});
  revision_ = pipeline.revision();
  bands_ = bands;
  return test.output;
}

std::optional<Bounds> SliceMask::bounds(const Layer& layer, const Slice& slice) {
  ResidentCloud& cloud = layer.pipeline->cloud();
  Engine& engine = cloud.engine();
  const Mapping mapping(*engine.device);
  const MaskView mask = update(layer, slice);
  const PositionView position = cloud.position(layer.pipeline->stack().schema());
  const Scratch<Statistics::Extents> on_device(engine.device->arena(), 1);
  engine.statistics->extents(position, mask, on_device.data());
  const Statistics::Extents extents = engine.device->download(on_device.data());
  if (extents[0].empty()) return std::nullopt;
  Bounds bounds;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    bounds.min[axis] = value_of(position[axis].encoding, extents[axis].low);
    bounds.max[axis] = value_of(position[axis].encoding, extents[axis].high);
  }
  return layer.placed(bounds);
}

}  // namespace cloudsieve
