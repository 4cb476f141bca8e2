#pragma once

#include <cstdint>
#include <span>

namespace cloudsieve {

enum class Weight : std::uint8_t { regular, medium };

/// A TrueType file, which is part of the program so that it runs from anywhere.
std::span<const unsigned char> font_file(Weight weight);

}  // namespace cloudsieve
