#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/label.hpp"
#include "core/section.hpp"

namespace cloudsieve {

/// A line drawn in a section, and the class for the section's points that it picks.
struct Stroke {
  enum class Side : std::uint8_t { inside, above, below };

  Label label;
  Side side = Side::inside;
  std::vector<std::array<double, 2>> line;  ///< Places in the section. For `inside`, its ends are joined.
  Section section;
  Matrix placement = identity;  ///< Takes the points to where the section is.

  bool operator==(const Stroke&) const = default;
};

/// So that a recipe or a session can hold them, with room to spare.
inline constexpr std::size_t max_strokes_bytes = std::size_t{3} << 20;
inline constexpr std::size_t max_stroke_corners = 1024;

/// Reads "CLASS[:FROM,...] inside|above|below U,V,U,V... in SECTION [after MATRIX]", or throws a UsageError.
Stroke parse_stroke(std::string_view text);
std::string to_text(const Stroke& stroke);
std::string_view name_of(Stroke::Side side);

/// The text of each stroke in a list that has semicolons or line ends between them.
std::vector<std::string_view> stroke_texts(std::string_view list);
/// Throws a UsageError that says which stroke is wrong.
std::vector<Stroke> parse_strokes(std::string_view list);

}  // namespace cloudsieve
