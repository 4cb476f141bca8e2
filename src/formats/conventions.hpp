#pragma once

#include <array>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "formats/reader.hpp"

// What fields mean, where files say so only by their names and values.
namespace cloudsieve::formats {

using Triple = std::array<std::size_t, 3>;

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};
inline constexpr std::array<const char*, 3> colour_names{"red", "green", "blue"};

/// A name in lower case, without its unit in brackets, its punctuation or "scalar_": "GPS Time (s)" is "gpstime".
std::string plain_name(std::string_view name);

enum class Naming : std::uint8_t {
  known,  ///< x, y and z, or easting, northing and height, and so on.
  loose,  ///< Or else the one name that has such a word in it: "X_UTME".
};

/// Which of `names` are the position.
std::optional<Triple> find_position(std::span<const std::string> names, Naming naming = Naming::loose);

/// Hands out each name once; a second "a" becomes "a_2".
class UniqueNames {
 public:
  std::string claim(const std::string& name);

 private:
  std::set<std::string> taken_;
};

/// Puts x, y and z first, gives them and the colours their usual names, and makes all names unique. Returns what the
/// file called each. `keep_names` is for a reader whose names are already final.
std::vector<Spelling> name_fields(Table& table, bool keep_names = false);

/// The colour fields, with the range that their type and values suggest; nothing if they are all black. `typed` is
/// false where the file has no types, so that 0 and 1 may be the ends of a range of fractions.
std::optional<ColourFields> find_colour(const Table& table, bool typed = true);

/// Whether the positions look like a longitude, a latitude and a height.
bool looks_like_degrees(const Table& table);

/// The index of the column with exactly this name.
std::optional<std::size_t> column_named(const Table& table, std::string_view name);

/// The least and the greatest finite stored number; the least is the greater where there is none.
std::pair<double, double> stored_extremes(const Column& column);

/// Changes a column's encoding to the unscaled `type`, which must hold its values.
void convert_column(Column& column, ScalarType type);

/// The smallest integer type that holds `least` to `greatest`, or float64.
ScalarType integer_type_for(double least, double greatest);

}  // namespace cloudsieve::formats
