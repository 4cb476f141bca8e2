#pragma once

#include "formats/las/header.hpp"
#include "formats/records.hpp"

namespace cloudsieve::formats::las {

/// What a point data record format has besides the fields that all share.
struct PointFormat {
  bool extended = false;  ///< Formats 6 to 10: 256 classes, 15 returns, a finer scan angle.
  bool time = false;
  bool colour = false;
  bool nir = false;
  bool wave = false;

  static PointFormat numbered(int number);
  /// Whether it has all that `other` has.
  [[nodiscard]] bool covers(const PointFormat& other) const;
  /// The lowest format that has all of these.
  [[nodiscard]] int number() const;
};

/// The fields that the header's point format defines, with the header's scales and offsets, named as in laspy.
RecordLayout standard_layout(const Header& header);

}  // namespace cloudsieve::formats::las
