#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "formats/las/header.hpp"
#include "formats/records.hpp"

// The fields that a file adds to its point format, and the Extra Bytes records that declare them.
namespace cloudsieve::formats::las {

inline constexpr std::size_t longest_extra_name = 32;

/// Of stored numbers. A long double holds every 64-bit integer.
struct StoredRange {
  long double least = HUGE_VALL;
  long double greatest = -HUGE_VALL;

  [[nodiscard]] bool empty() const { return least > greatest; }
};

/// One entry of an Extra Bytes record, which may be an array.
struct ExtraBytes {
  std::string descriptor;   ///< Empty for bytes that no entry declares.
  std::vector<Slot> slots;  ///< Each has a name that no other field of the record has.
  /// For 64-bit integers with a no_data value, whose column is float64: the same bytes again, as they are stored.
  std::vector<Slot> raw_slots;
  std::size_t entry = 0;  ///< Its place among the header's entries.

  /// As the file has it.
  [[nodiscard]] std::string_view name() const;
  void rename(std::string_view name);
  /// Whether it gives a minimum or a maximum.
  [[nodiscard]] bool states_range() const;
  /// Takes a range for each slot. With an empty one, it no longer states any.
  void set_ranges(std::span<const StoredRange> ranges);
};

/// What follows the standard fields, to the record's end.
std::vector<ExtraBytes> extra_bytes(const Header& header, std::vector<std::string>& warnings);

/// The standard fields and the extra ones.
RecordLayout full_layout(const Header& header, std::vector<std::string>& warnings);

/// The entry that declares `field`.
std::string describe(const Field& field);

/// Replaces the header's Extra Bytes records by ones with these entries.
void declare(Header& header, std::string_view descriptors);

/// Writes a changed entry back in its place.
void update(Header& header, const ExtraBytes& extra);

/// `text` with "_" for each byte that is not UTF-8, since laspy opens no file with one in an entry.
std::string valid_utf8(std::string text);

/// Brings an entry's description to UTF-8. Returns whether that changed it.
bool mend_description(ExtraBytes& extra);

}  // namespace cloudsieve::formats::las
