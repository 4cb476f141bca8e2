#pragma once

#include <string>
#include <vector>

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
  /// The lowest format that has all of these.
  [[nodiscard]] int number() const;
};

/// The fields that the header's point format defines, with the header's scales and offsets, named as in laspy.
RecordLayout standard_layout(const Header& header);

inline constexpr std::size_t descriptor_size = 192;
inline constexpr std::size_t longest_extra_name = 32;

/// One entry of an Extra Bytes record, which may be an array.
struct ExtraBytes {
  std::string descriptor;   ///< Empty for bytes that no entry declares.
  std::vector<Slot> slots;  ///< Each has a name that no other field of the record has.
};

/// What follows the standard fields, to the record's end.
std::vector<ExtraBytes> extra_bytes(const Header& header, std::vector<std::string>& warnings);

/// The Extra Bytes entry that declares `field`.
std::string describe(const Field& field);

}  // namespace cloudsieve::formats::las
