#include "pipeline/value_text.hpp"

#include <fmt/format.h>

#include "core/number.hpp"
#include "pipeline/classes.hpp"

namespace cloudsieve {

std::string value_text(const Encoding& encoding, Key key) {
  if (encoding.type == ScalarType::float32) return fmt::to_string(float_of(key));
  if (!encoding.is_scaled()) return to_text(stored_as<Number>(encoding.type, key));
  // 849497.9 rather than 849497.9000000001, where both mean the same grid point.
  const double value = value_of(encoding, key);
  const std::string brief = fmt::format("{:.15g}", value);
  return std::abs(parse_number(brief).value_or(0) - value) < 5e-5 * encoding.scale ? brief : fmt::to_string(value);
}

std::optional<int> grid_decimals(const Encoding& encoding) {
  if (is_float(encoding.type)) return std::nullopt;
  // A scale that was once a float is a little off its round value.
  constexpr double slack = 1e-6;
  const int least = std::max(static_cast<int>(std::ceil(-std::log10(encoding.scale) - slack)), 0);
  for (int decimals = least; decimals <= least + 2; ++decimals) {
    const double step = encoding.scale * std::pow(10.0, decimals);
    if (std::abs(step - std::round(step)) < slack * step) return decimals;
  }
  return least;
}

std::string rounded_text(double value, double span, std::optional<int> most_decimals) {
  if (!(span > 1e-9 && span < 1e15)) return fmt::format("{:.9g}", value);
  const int decimals = std::max(3 - static_cast<int>(std::floor(std::log10(span))), 0);
  return fmt::format("{:.{}f}", value, std::min(decimals, most_decimals.value_or(decimals)));
}

std::string coordinate_text(const Encoding& encoding, double value) {
  if (encoding.type == ScalarType::float32) return fmt::to_string(static_cast<float>(value));
  const std::optional<int> decimals = grid_decimals(encoding);
  return decimals ? fmt::format("{:.{}f}", value, *decimals) : fmt::format("{:.12g}", value);
}

double round_step(double most) {
  const double power = std::pow(10.0, std::floor(std::log10(most)));
  return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

std::string side_text(const Bounds& bounds, std::size_t axis, std::optional<int> most_decimals) {
  const auto side = [&](std::size_t along) { return bounds.max[along] - bounds.min[along]; };
  constexpr double most_steps = 1e6;
  if (most_decimals && side(axis) * std::pow(10.0, *most_decimals) < most_steps)
    return fmt::format("{:.{}f}", side(axis), *most_decimals);
  return rounded_text(side(axis), std::max({side(0), side(1), side(2)}) / 10, most_decimals);
}

std::string size_text(const Bounds& bounds, const std::array<std::optional<int>, 3>& most_decimals) {
  const auto side = [&](std::size_t axis) { return side_text(bounds, axis, most_decimals[axis]); };
  return fmt::format("{} × {} × {}", side(0), side(1), side(2));
}

std::string class_meaning(int code) {
  constexpr int first_of_users = 64;
  if (code >= 0 && code < standard_classes) return class_name(code);
  return code >= 0 && code < first_of_users ? "Reserved" : "User-defined";
}

std::string class_text(int code) { return fmt::format("{} {}", code, class_meaning(code)); }

}  // namespace cloudsieve
