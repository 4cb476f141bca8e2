#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace cloudsieve {

enum class Weight : std::uint8_t { regular, medium };

/// A TrueType file, which is part of the program so that it runs from anywhere.
std::span<const unsigned char> font_file(Weight weight);

struct SystemFont {
  std::string file;
  int index;  ///< Of the face in the file.

  auto operator<=>(const SystemFont&) const = default;
};

/// For a letter that those lack, such as a Chinese one: the system's plain outline font that has it, if any does.
std::optional<SystemFont> system_font_for(char32_t letter);

}  // namespace cloudsieve
