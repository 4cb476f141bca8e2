#include "pipeline/volume_text.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/crs/units.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "formats/text/csv_cell.hpp"

namespace cloudsieve {

VolumeUnits::VolumeUnits(const CoordinateSystem& crs) {
  const auto& across = crs.horizontal_unit();
  const auto& up = height_unit(crs);
  if (up) height = symbol_of(*up);
  if (!across) return;
  length = symbol_of(*across);
  area = length + "²";
  if (!up) return;
  volume = *up == *across ? length + "³" : fmt::format("{}·{}", area, height);
  cubic_metres = across->size * across->size * up->size;
}

std::string quantity_text(double amount, std::string_view unit) {
  const double size = std::abs(amount);
  std::string text = fmt::format("{:.5g}", size);
  if (size >= 1e-3 && size < 1e15) {
    text = fmt::format("{:.{}f}", size, std::clamp(4 - static_cast<int>(std::floor(std::log10(size))), 0, 5));
    const std::size_t whole = std::min(text.find('.'), text.size());
    text.replace(0, whole, with_commas(std::stoull(text.substr(0, whole))));
  }
  return fmt::format("{}{}{}{}", amount < 0 ? "-" : "", text, unit.empty() ? "" : " ", unit);
}

std::string base_text(const VolumeSpec& spec, const std::string& surface) {
  return spec.base == Base::rim ? "rim" : spec.base == Base::level ? fmt::to_string(spec.level) : surface;
}

std::string volume_csv_row(const Volume& volume, std::string_view name, std::string_view cloud, std::string_view base) {
  const auto cell = [](std::string_view text) { return formats::csv_cell(printable(text), ','); };
  const CoordinateSystem& crs = volume.difference.crs;
  const auto unit = [&](const std::optional<Unit>& known) { return known ? cell(known->name) : ""; };
  return fmt::format("{},{},{},{},{:.12g},{:.12g},{:.12g},{:.12g},{:.12g},{},{}\n", cell(name), cell(cloud),
                     parse_number(base) ? std::string(base) : cell(base), volume.difference.cell, volume.above,
                     volume.below, volume.net(), volume.area, volume.area_unmatched, unit(crs.horizontal_unit()),
                     unit(height_unit(crs)));
}

}  // namespace cloudsieve
