#pragma once

#include "core/section.hpp"

namespace cloudsieve {

/// A section through all the layers, and how it is shown. Its z is the camera's up axis.
struct Profile {
  static constexpr std::array exaggeration_limits{0.1, 100.0};

  Section section;
  double exaggeration = 1;  ///< How much taller than wide a length is drawn, if the section is upright.

  bool operator==(const Profile&) const = default;
};

}  // namespace cloudsieve
