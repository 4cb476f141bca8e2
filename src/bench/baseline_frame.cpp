#include "bench/baseline_frame.hpp"

namespace cloudsieve {

BaselineFrame::BaselineFrame(Pipeline& pipeline, Renderer& renderer)
    : pipeline_(pipeline),
      renderer_(renderer),
      baseline_(algorithms_for<Baseline>(*pipeline.cloud().engine().device)),
      counts_(pipeline.cloud().layout().segments()),
      prefixes_(*pipeline.cloud().engine().device, pipeline.cloud().layout()),
      points_(renderer.textures()),
      splat_(*pipeline.cloud().engine().device, renderer.textures().size) {
  for (const ColumnPtr& axis : pipeline.cloud().schema().position) {
    survivors_.emplace_back(axis->field()).allocate(*pipeline.cloud().engine().device, pipeline.cloud().layout());
  }
}

Summary BaselineFrame::filter(const Threshold& threshold) {
  ResidentCloud& cloud = pipeline_.cloud();
  const ColumnView field = cloud.view(*cloud.schema().require(threshold.field, cloud.header().name));
  Summary summary{.min = {HUGE_VAL, HUGE_VAL, HUGE_VAL}, .max = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
  for (std::uint32_t index = 0; index < counts_.size(); ++index) {
    Baseline::Segment segment{static_cast<std::uint32_t>(cloud.layout().first_of(index)),
                              cloud.layout().points_in(index)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      segment.position[axis] = cloud.schema().position[axis]->segment(index).data();
      segment.output[axis] = survivors_[axis].segment(index).data();
      survivors_[axis].segment(index).touch();
    }
    Bounds box;
    counts_[index] = baseline_->filter(segment, survivors_[0].field().encoding.type, field,
                                       keys_passing(field.encoding, Side::high, threshold.high.number), box);
    summary.kept += counts_[index];
    for (std::size_t axis = 0; axis < 3 && counts_[index] > 0; ++axis) {
      const Encoding& encoding = survivors_[axis].field().encoding;
      summary.min[axis] = std::min(summary.min[axis], box.min[axis] * encoding.scale + encoding.offset);
      summary.max[axis] = std::max(summary.max[axis], box.max[axis] * encoding.scale + encoding.offset);
    }
  }
  return summary;
}

void BaselineFrame::splat() {
  ResidentCloud& cloud = pipeline_.cloud();
  Device& device = *cloud.engine().device;
  // The splat takes a mask, so make the one that keeps the front of each segment.
  const MaskView mask = prefixes_.overwrite();
  device.fill(mask.bits, 0, std::size_t{mask.blocks} * block_groups);
  for (std::uint32_t segment = 0; segment < counts_.size(); ++segment) {
    device.fill(mask.bits + cloud.layout().first_of(segment) / 8, 0xFF, counts_[segment] / 8);
  }
  cloud.engine().masking->recount(mask);
  PositionView position;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    position[axis] = survivors_[axis].view();
    position[axis].blocks = nullptr;
  }
  splat_.compute(cloud.engine(), position, mask, renderer_.projection(), {Paint::Kind::classes, position});
}

std::uint64_t BaselineFrame::draw(const Threshold& threshold, Raster raster) {
  Summary summary{};
  {
    const Mapping mapping(*pipeline_.cloud().engine().device);
    summary = filter(threshold);
    if (raster == Raster::splat) splat();
  }
  if (raster == Raster::splat) {
    splat_.draw(renderer_.textures());
  } else {
    const PointsPass::Scope scope(points_);
    points_.use(survivors_[0].field().encoding.type, renderer_.projection(), false);
    for (std::uint32_t segment = 0; segment < counts_.size(); ++segment) {
      const auto vbo = [&](std::size_t axis) { return survivors_[axis].segment(segment).vbo(); };
      points_.draw_segment({vbo(0), vbo(1), vbo(2), vbo(2)}, 0, counts_[segment]);
    }
  }
  glNamedBufferSubData(summary_.name(), 0, sizeof summary, &summary);
  renderer_.shade(summary_.name());
  return summary.kept;
}

}  // namespace cloudsieve
