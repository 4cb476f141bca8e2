#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "viewer/app/viewport.hpp"

namespace cloudsieve {

/// A flat space that fills a viewport, with its second axis upward.
struct Chart {
  Viewport viewport;
  glm::dvec2 origin{0};  ///< The place at the lower left corner.
  glm::dvec2 pixel{1};   ///< What one spans.

  [[nodiscard]] glm::dvec2 place_at(ImVec2 spot) const { return origin + viewport.pixel_at(spot) * pixel; }
  [[nodiscard]] ImVec2 spot_of(glm::dvec2 place) const { return viewport.place_of((place - origin) / pixel); }
};

/// A line that the mouse is drawing, by one drag or corner by corner.
class Tracing {
 public:
  /// A drag makes an outline freehand, and an open line straight.
  enum class Kind : std::uint8_t { outline, open_line };

  /// Returns the corners, as places in the chart, once it is finished. `can_start` is whether the mouse is free.
  std::optional<std::vector<glm::dvec2>> update(const Chart& chart, Kind kind, bool can_start);
  /// Where the corners so far are in the window, and then the mouse if it leads the line.
  [[nodiscard]] std::vector<ImVec2> spots(const Chart& chart) const;
  void draw(const Chart& chart, ImU32 colour) const;

 private:
  Kind kind_ = Kind::outline;
  std::vector<glm::dvec2> corners_;
  bool is_held_ = false;
  bool is_one_drag_ = false;
};

}  // namespace cloudsieve
