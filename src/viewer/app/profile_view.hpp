#pragma once

#include "core/section.hpp"
#include "viewer/tools/tracing.hpp"

namespace cloudsieve {

/// Which part of a section a viewport shows. Places are the section's own: chainage and elevation, or x and y.
struct ProfileView {
  Viewport viewport;
  glm::dvec2 centre{0};
  double span = 1;     ///< From the left edge to the right.
  double stretch = 1;  ///< Of the second axis, in pixels to its unit over the first's.

  [[nodiscard]] Chart chart() const;
  /// It sees the same, but for the stretch.
  [[nodiscard]] Camera camera(const Section& section, Up up) const;

  /// `headroom` is how many pixels at the top are covered.
  void fit(glm::dvec2 low, glm::dvec2 high, double headroom);
  /// Moves up or down by as little as shows these elevations, or some of them where they do not fit.
  void keep_in_sight(double low, double high, double headroom);
  /// Multiplies the span, and keeps a place on its pixel.
  void zoom(glm::dvec2 place, double factor);
};

/// A position's place in a section, and then its distance from the middle plane; and back.
glm::dvec3 place_in(const Section& section, Up up, glm::dvec3 position);
glm::dvec3 position_at(const Section& section, Up up, glm::dvec3 place);

/// The nearest multiple of a power of ten that is no more than `precision`, as the double that prints shortest.
double rounded_to(double value, double precision);
/// Without the digits that are too fine to matter beside its thickness.
Section tidied(Section section);

}  // namespace cloudsieve
