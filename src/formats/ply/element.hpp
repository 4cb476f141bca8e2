#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/field.hpp"

namespace cloudsieve::formats::ply {

struct Property {
  Field field;
  std::optional<ScalarType> length_type;  ///< Of a list.
};

struct Element {
  std::string name;
  std::uint64_t count = 0;
  std::vector<Property> properties;

  [[nodiscard]] bool has_lists() const {
    return std::ranges::any_of(properties, [](const Property& property) { return property.length_type.has_value(); });
  }
};

}  // namespace cloudsieve::formats::ply
