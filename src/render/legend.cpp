#include "render/legend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>

#include "formats/scan_angle.hpp"
#include "pipeline/value_text.hpp"

namespace cloudsieve {
namespace {

constexpr float padding = 11;
constexpr float row_height = 20;
constexpr float bar_height = 150;
constexpr float label_indent = 21;
constexpr float plate_gap = 8;
/// One more plate needs so much on its left to keep clear of the axes and the scale bar.
constexpr float least_room = 400;
constexpr std::size_t max_classes = 16;
constexpr std::size_t max_title_bytes = 40;

struct Swatch {
  Rgba colour;
  std::string name;
};

struct Tick {
  double along;
  std::string text;
};

/// The two ends, and the round values between that keep clear of them.
std::vector<Tick> ticks_of(ColourRange range) {
  const auto [low, high] = range;
  const double span = high - low;
  if (!(span > 0 && std::isfinite(span))) return {{0.5, fmt::format("{:.9g}", low)}};
  const bool is_whole = low == std::rint(low) && high == std::rint(high) && span >= 4;
  const auto text = [&](double value) { return rounded_text(value + 0.0, is_whole ? 1000 : 10 * span); };
  std::vector<Tick> ticks{{0, text(low)}, {1, text(high)}};
  const double step = round_step(span / 2.5);
  for (int i = 0; i < 8; ++i) {
    const double value = (std::ceil(low / step) + i) * step;
    if (const double along = (value - low) / span; along > 0.11 && along < 0.89) ticks.push_back({along, text(value)});
  }
  return ticks;
}

struct Plate {
  std::string heading;  ///< The layer's name, where there are several.
  std::string title;
  const Palette* palette = nullptr;
  std::vector<Tick> ticks;
  std::vector<Swatch> keys;
};

/// Cut between letters.
std::string shortened(const std::string& words) {
  if (words.size() <= max_title_bytes) return words;
  std::size_t end = max_title_bytes;
  while (end > 0 && (words[end] & 0xC0) == 0x80) --end;
  return words.substr(0, end) + "…";
}

Plate plate_of(const Layer& layer) {
  Pipeline& pipeline = *layer.pipeline;
  const Colouring& colouring = pipeline.colouring();
  Plate plate{.title = shortened(colouring.columns.size() == 1 ? formats::label_of(colouring.columns[0]->field()) : ""),
              .palette = &palette_for(layer)};
  if (colouring.kind == Paint::Kind::rank)
    plate.ticks = {{0, "p0"}, {0.25, "p25"}, {0.5, "p50"}, {0.75, "p75"}, {1, "p100"}};
  if (colouring.kind == Paint::Kind::scalar && pipeline.numbers().kept > 0)
    plate.ticks = ticks_of(pipeline.numbers().colour_range);
  std::span<const ClassCount> classes = pipeline.numbers().classes;
  // Numbers that only tell things apart are not worth a long list.
  if (classes.size() > max_classes && !holds_classes(colouring.name)) classes = {};
  for (const ClassCount& present : classes) {
    if (plate.keys.size() == max_classes) {
      plate.keys.push_back({{}, fmt::format("and {} more", classes.size() - max_classes)});
      break;
    }
    plate.keys.push_back(
        {category_colour(*plate.palette, present.code),
         holds_classes(colouring.name) ? class_text(present.code) : fmt::format("{} {}", plate.title, present.code)});
  }
  if (colouring.kind == Paint::Kind::classes && classes.empty() && pipeline.numbers().kept > 0)
    plate.keys.push_back({plate.palette->front(), fmt::format("A colour for each {}", plate.title)});
  if (pipeline.stack().rejected() != nullptr) plate.keys.push_back({rejected_colour, "Rejected"});
  return plate;
}

std::vector<Plate> plates_of(std::span<const LayerPtr> layers) {
  const bool are_several = std::ranges::count_if(layers, &Layer::visible) > 1;
  std::vector<Plate> plates;
  Plate tints;
  bool has_red = false;
  for (const LayerPtr& layer : layers) {
    if (!layer->visible) continue;
    if (layer->tint != Tint::none) {
      tints.keys.push_back({colour_of(layer->tint), shortened(layer->name())});
      has_red |= layer->pipeline->stack().rejected() != nullptr;
      continue;
    }
    plates.push_back(plate_of(*layer));
    if (are_several) plates.back().heading = shortened(layer->name());
  }
  if (has_red) tints.keys.push_back({rejected_colour, "Rejected"});
  plates.push_back(std::move(tints));
  std::erase_if(plates, [](const Plate& plate) { return plate.ticks.empty() && plate.keys.empty(); });
  return plates;
}

/// Returns its left edge.
float draw_plate(Canvas& canvas, const Plate& plate, const Look& look, glm::vec2 corner, float scale) {
  const auto& [heading, title, palette, ticks, keys] = plate;
  const Inks& inks = inks_for(look.background);
  const Pen pen{12 * scale, inks.text};
  const Pen title_pen{12 * scale, inks.quiet, Weight::medium};
  const Pen heading_pen{12 * scale, inks.text, Weight::medium};
  float width = ticks.empty() ? 0 : canvas.width_of(title, title_pen);
  width = std::max(width, canvas.width_of(heading, heading_pen));
  for (const Tick& tick : ticks) width = std::max(width, label_indent * scale + canvas.width_of(tick.text, pen));
  for (const Swatch& key : keys) width = std::max(width, label_indent * scale + canvas.width_of(key.name, pen));
  const auto text_rows = static_cast<float>(keys.size() + (heading.empty() ? 0 : 1));
  const float height = ((ticks.empty() ? 0 : bar_height + 2 * row_height - 4) + row_height * text_rows) * scale;

  const glm::vec2 inset = glm::vec2(padding, padding - 4) * scale;
  glm::vec2 at = glm::round(corner - inset - glm::vec2(width, height));
  canvas.box(at - inset, corner, inks.plate, 6 * scale);
  const float swatch = std::round(12 * scale);
  if (!heading.empty()) {
    canvas.text(at + glm::vec2(0, 0.5F * row_height * scale), 0, heading, heading_pen);
    at.y += std::round(row_height * scale);
  }
  if (!ticks.empty()) {
    canvas.text(at + glm::vec2(0, 0.5F * row_height * scale), 0, title, title_pen);
    at.y += std::round((row_height + 7) * scale);
    const int rows = std::max(static_cast<int>(bar_height * scale), 2);
    for (int row = 0; row < rows; ++row)
      canvas.box(at + glm::vec2(0, row), at + glm::vec2(swatch, row + 1), (*palette)[255 - row * 255 / (rows - 1)]);
    for (const Tick& tick : ticks) {
      const float y = std::round(at.y + static_cast<float>((1 - tick.along) * (rows - 1)));
      canvas.box({at.x + swatch, y}, {at.x + swatch + 4 * scale, y + std::max(std::floor(scale), 1.0F)}, inks.quiet);
      canvas.text({at.x + label_indent * scale, y}, 0, tick.text, pen);
    }
    at.y += (bar_height + row_height - 11) * scale;
  }
  for (const Swatch& key : keys) {
    const glm::vec2 middle(at.x, std::round(at.y + 0.5F * row_height * scale));
    canvas.box(middle - glm::vec2(0, swatch / 2), middle + glm::vec2(swatch, swatch / 2), key.colour, 3 * scale);
    canvas.text(middle + glm::vec2(label_indent * scale, 0), 0, key.name, pen);
    at.y += row_height * scale;
  }
  return at.x - inset.x;
}

}  // namespace

void draw_legend(Canvas& canvas, std::span<const LayerPtr> layers, const Look& look, glm::vec2 corner, float scale) {
  const std::vector<Plate> plates = plates_of(layers);
  for (std::size_t i = plates.size(); i-- > 0;) {
    corner.x = std::round(draw_plate(canvas, plates[i], look, corner, scale) - plate_gap * scale);
    if (corner.x < least_room * scale) break;
  }
}

}  // namespace cloudsieve
