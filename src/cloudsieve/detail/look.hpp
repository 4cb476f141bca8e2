#pragma once

#include <cmath>

#include "cloudsieve/detail/translation.hpp"
#include "cloudsieve/picture.hpp"
#include "render/renderer.hpp"

namespace cloudsieve::v1::detail {

inline engine::Look engine_look(const Look& look) {
  const auto [least, most] = point_scale_limits;
  if (!(look.point_scale >= least && look.point_scale <= most)) refuse("point_scale is from {} to {}", least, most);
  return {.box = look.box, .point_scale = look.point_scale};
}

inline engine::View engine_view(const Look& look) {
  switch (look.view) {
    case View::top: return engine::View::top;
    case View::front: return engine::View::front;
    case View::side: return engine::View::side;
    default: return engine::View::iso;
  }
}

inline std::optional<engine::Bounds> engine_frame(const Look& look) {
  if (!look.frame) return std::nullopt;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double side = look.frame->max[axis] - look.frame->min[axis];
    if (side < 0 || !std::isfinite(side)) refuse("the frame must be a finite box whose min is not above its max");
  }
  return engine::Bounds{look.frame->min, look.frame->max};
}

}  // namespace cloudsieve::v1::detail
