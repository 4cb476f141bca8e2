#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cloudsieve {

inline constexpr std::string_view class_field = "classification";

/// A class to give, and those that may be changed to it. With none listed, any may.
struct Label {
  std::uint8_t code = 0;
  std::vector<std::uint8_t> from;

  bool operator==(const Label&) const = default;
};

/// Reads CLASS[:FROM,...], or throws a UsageError.
Label parse_label(std::string_view text);
std::string to_text(const Label& label);

/// For the points that a step would keep, and for those that it would drop. With either, it drops none.
struct Labels {
  std::optional<Label> kept;
  std::optional<Label> rejected;

  [[nodiscard]] bool any() const { return kept || rejected; }
  bool operator==(const Labels&) const = default;
};

}  // namespace cloudsieve
