#include "render/annotations.hpp"

#include <fmt/format.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "pipeline/value_text.hpp"
#include "render/legend.hpp"

namespace cloudsieve {
namespace {

constexpr float margin = 16;
constexpr float triad_radius = 38;
constexpr Rgba tape{92, 225, 255, 255};

struct Annotator : Annotated {
  Canvas& canvas;
  const Inks& inks = inks_for(look.background);
  std::string unit = unit_of(layers);

  [[nodiscard]] glm::vec2 flipped(glm::dvec2 pixel) const { return {pixel.x, size.height - pixel.y}; }
  [[nodiscard]] bool holds(glm::vec2 pixel) const {
    return pixel.x >= 0 && pixel.y >= 0 && pixel.x < size.width && pixel.y < size.height;
  }

  void label(glm::vec2 centre, const std::string& words, Rgba colour) const {
    const Pen pen{13 * scale, colour, Weight::medium};
    const glm::vec2 half(0.5F * canvas.width_of(words, pen) + 7 * scale, 10 * scale);
    centre = glm::min(glm::max(centre, half), glm::vec2(size.width, size.height) - half);
    canvas.box(centre - half, centre + half, inks.plate, 5 * scale);
    canvas.text(centre, 0.5F, words, pen);
  }

  /// Each side's length, on whichever of its four edges lies farthest out, and so clear of the points.
  void dimensions(const Layer& layer, const Bounds& bounds) const {
    const glm::dvec3 low = vector_of(bounds.min);
    const glm::dvec3 sides = vector_of(bounds.max) - low;
    const auto middle = camera.project(size, layer.placed(low + 0.5 * sides));
    Bounds drawn;
    for (int axis = 0; axis < 3; ++axis) drawn.max[axis] = sides[axis] * glm::length(layer.matrix[axis]);
    for (int axis = 0; axis < 3 && middle; ++axis) {
      std::optional<glm::dvec2> best;
      double best_score = 0;
      for (int edge = 0; edge < 4; ++edge) {
        glm::dvec3 from = low;
        from[(axis + 1) % 3] += (edge & 1) * sides[(axis + 1) % 3];
        from[(axis + 2) % 3] += (edge >> 1) * sides[(axis + 2) % 3];
        glm::dvec3 to = from;
        to[axis] += sides[axis];
        const auto ends = camera.project(size, layer.placed(from), layer.placed(to));
        const auto centre = camera.project(size, layer.placed(0.5 * (from + to)));
        if (!ends || !centre || !holds(flipped(*centre)) || glm::distance((*ends)[0], (*ends)[1]) < 14 * scale)
          continue;
        const glm::dvec2 along = glm::normalize((*ends)[1] - (*ends)[0]);
        const glm::dvec2 out = *centre - *middle - glm::dot(*centre - *middle, along) * along;
        // Of two that lie as far out, the lower or the left.
        const double score = glm::length(out) - 0.5 * out.y - 0.1 * out.x;
        if (best && score <= best_score) continue;
        const glm::dvec2 clear = glm::length(out) > 0 ? glm::normalize(out) * glm::dvec2(42, 16) : glm::dvec2(0);
        best = *centre + clear * double{scale};
        best_score = score;
      }
      if (best)
        label(flipped(*best), side_text(drawn, axis, decimals_of(layer)[axis]) + unit_of(layer, axis), inks.box);
    }
  }

  void draw_sketch() const {
    for (const auto& [from, to, colour] : sketch->lines) {
      if (const auto ends = camera.project(size, from, to))
        canvas.line(flipped((*ends)[0]), flipped((*ends)[1]), 1.6F * scale, colour);
    }
    for (const auto& [position, text, colour] : sketch->captions) {
      if (const auto pixel = camera.project(size, position); pixel && holds(flipped(*pixel)))
        label(flipped(*pixel) - glm::vec2(0, 16 * scale), text, colour);
    }
  }

  void measurement(const Measurement& points) const {
    for (const auto& [extra, colour] : {std::pair{2.0F, Rgba{0, 0, 0, 170}}, {0.0F, tape}}) {
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (const auto pixel = camera.project(size, points[i].position); pixel && holds(flipped(*pixel)))
          canvas.disc(flipped(*pixel), (4 + extra / 2) * scale, colour);
        if (const auto ends = i > 0 ? camera.project(size, points[i - 1].position, points[i].position) : std::nullopt)
          canvas.line(flipped((*ends)[0]), flipped((*ends)[1]), (2 + extra) * scale, colour);
      }
    }
    const auto ends = camera.project(size, points[0].position, points[1].position);
    if (!ends) return;
    const glm::vec2 run = flipped((*ends)[1]) - flipped((*ends)[0]);
    const glm::vec2 along = glm::length(run) > 0 ? glm::normalize(run) : glm::vec2(1, 0);
    glm::vec2 aside(along.y, -along.x);
    if (aside.x < aside.y) aside = -aside;
    const glm::vec2 place = points.size() == 3 ? flipped((*ends)[1]) + along * glm::vec2(42, 20) * scale
                                               : flipped((*ends)[1]) - 0.5F * run + aside * glm::vec2(48, 18) * scale;
    label(place, readings_of(points, camera.zenith(), layers)[0].value, inks.text);
  }

  void axes() const {
    constexpr std::array<Rgba, 3> colours{{{238, 96, 96, 255}, {112, 194, 96, 255}, {92, 156, 250, 255}}};
    const glm::vec2 centre((margin + triad_radius) * scale, size.height - (margin + triad_radius) * scale);
    canvas.disc(centre, triad_radius * scale, inks.plate);
    std::array order{0, 1, 2};
    std::ranges::stable_sort(order, std::greater{}, [&](int axis) { return camera.forward()[axis]; });
    for (const int axis : order) {
      const glm::vec2 tip = centre + glm::vec2(camera.right()[axis], -camera.up()[axis]) * (triad_radius - 11) * scale;
      canvas.line(centre, tip, 2 * scale, colours[axis]);
      canvas.disc(tip, 8 * scale, colours[axis]);
      canvas.text(tip, 0.5F, std::string(1, "XYZ"[axis]), {11 * scale, {14, 17, 22, 255}, Weight::medium});
    }
  }

  /// In perspective it is true at the depth of the camera's target.
  void scale_bar() const {
    const double pixel = camera.pixel_length(size, camera.distance);
    const double length = round_step(150 * scale * pixel);
    if (!std::isnormal(length)) return;
    const glm::vec2 start = glm::round(
        glm::vec2((margin + 10 + (look.axes ? 2 * triad_radius + 10 : 0)) * scale, size.height - (margin + 9) * scale));
    const glm::vec2 end = start + glm::vec2(std::round(length / pixel), 0);
    const float stroke = std::max(std::round(1.5F * scale), 1.0F);
    canvas.box(start - glm::vec2(10, 27) * scale, end + glm::vec2(10, 9) * scale, inks.plate, 6 * scale);
    canvas.box(start - glm::vec2(0, stroke), end, inks.text);
    canvas.box(start - glm::vec2(0, 6 * scale), start + glm::vec2(stroke, 0), inks.text);
    canvas.box(end - glm::vec2(stroke, 6 * scale), end, inks.text);
    canvas.text(0.5F * (start + end) - glm::vec2(0, 15 * scale), 0.5F,
                fmt::format("{}{:.9g}{}", camera.perspective ? "≈ " : "", length, unit), {12 * scale, inks.text});
  }
};

}  // namespace

void annotate(Canvas& canvas, const Annotated& picture) {
  const Annotator annotator{picture, canvas};
  const Look& look = picture.look;
  for (const LayerPtr& layer : picture.layers) {
    const bool is_labelled = layer->visible && (picture.current == nullptr || picture.current == layer.get());
    if (const auto& bounds = layer->pipeline->numbers().bounds; bounds && is_labelled && look.dimensions && look.box)
      annotator.dimensions(*layer, *bounds);
  }
  if (picture.sketch != nullptr) annotator.draw_sketch();
  for (const Measurement& points : picture.measurements) {
    if (is_shown(points, picture.layers)) annotator.measurement(points);
  }
  if (look.axes) annotator.axes();
  if (look.scale_bar) annotator.scale_bar();
  if (look.legend) {
    const glm::vec2 corner = glm::vec2(picture.size.width, picture.size.height) - margin * picture.scale;
    draw_legend(canvas, picture.layers, look, glm::round(corner), picture.scale);
  }
}

}  // namespace cloudsieve
