#include "formats/conventions.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <ranges>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/records.hpp"

namespace cloudsieve::formats {
namespace {

using Aliases = std::vector<std::string_view>;

/// Likelier names come first.
const std::array<Aliases, 3> position_aliases{
    Aliases{"x",    "positionx", "posx",      "pointx",     "xcoord",  "coordx",     "xcoordinate", "xm",
            "xyz0", "points0",   "position0", "positions0", "easting", "east",       "e",           "longitude",
            "lon",  "long",      "lng",       "point0",     "px",      "rechtswert", "pointsmxyz0"},
    Aliases{"y",  "positiony", "posy",    "pointy",    "ycoord",     "coordy",   "ycoordinate",
            "ym", "xyz1",      "points1", "position1", "positions1", "northing", "north",
            "n",  "latitude",  "lat",     "point1",    "py",         "hochwert", "pointsmxyz1"},
    Aliases{"z",       "positionz", "posz",       "pointz",    "zcoord", "coordz", "zcoordinate", "zm",       "xyz2",
            "points2", "position2", "positions2", "elevation", "elev",   "height", "h",           "altitude", "alt",
            "depth",   "höhe",      "hoehe",      "point2",    "pz",     "rl",     "pointsmxyz2"}};

constexpr std::array<std::array<std::string_view, 3>, 9> colour_aliases{{{"red", "green", "blue"},
                                                                         {"r", "g", "b"},
                                                                         {"diffusered", "diffusegreen", "diffuseblue"},
                                                                         {"colorred", "colorgreen", "colorblue"},
                                                                         {"rf", "gf", "bf"},
                                                                         {"scalarred", "scalargreen", "scalarblue"},
                                                                         {"rgb0", "rgb1", "rgb2"},
                                                                         {"color0", "color1", "color2"},
                                                                         {"colors0", "colors1", "colors2"}}};

/// CloudCompare puts it before the name of each field in PLY.
constexpr std::string_view scalar_prefix = "scalar_";

/// A Gaussian splat's colour is 0.5 plus this, the spherical harmonic of degree 0, times its f_dc.
constexpr float splat_gain = 0.28209479F;

/// The name that is `alias`, or else the first that is once made plain.
std::optional<std::size_t> find_alias(std::span<const std::string> names, std::string_view alias) {
  auto match = std::ranges::find(names, alias);
  if (match == names.end()) match = std::ranges::find(names, alias, plain_name);
  if (match == names.end()) return std::nullopt;
  return match - names.begin();
}

/// "X_UTME" gives x and utme; "cartesianX" gives cartesian and x.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char before = ' ';
  const auto is_letter = [](unsigned char letter) { return letter >= 0x80 || std::isalnum(letter) != 0; };
  for (const unsigned char letter : name) {
    if (is_letter(letter)) {
      if (!is_letter(before) || (std::islower(before) != 0 && std::isupper(letter) != 0)) words.emplace_back();
      words.back() += static_cast<char>(std::tolower(letter));
    }
    before = letter;
  }
  return words;
}

/// Whether a name is one of an axis with a word or two before or after it, and of no other vector.
bool mentions_axis(std::string_view name, std::size_t axis) {
  static const Aliases other_vectors{"n",         "normal", "normals",  "norm",         "v",    "vel",  "velocity",
                                     "speed",     "acc",    "accel",    "acceleration", "gyro", "mag",  "dir",
                                     "direction", "rot",    "rotation", "orientation",  "q",    "quat", "scale",
                                     "size",      "sigma",  "sd",       "std",          "var",  "cov",  "err",
                                     "error",     "d",      "delta",    "offset",       "min",  "max"};
  const std::vector<std::string> words = words_of(name);
  const auto is_axis = [&](const std::string& word) {
    return (word.size() > 2 || word == axis_names[axis]) && std::ranges::count(position_aliases[axis], word) != 0;
  };
  return !words.empty() && words.size() <= 3 && (is_axis(words.front()) || is_axis(words.back())) &&
         std::ranges::find_first_of(words, other_vectors) == words.end();
}

std::optional<std::size_t> find_axis(std::span<const std::string> names, std::size_t axis, Naming naming) {
  for (const std::string_view alias : position_aliases[axis]) {
    if (const auto match = find_alias(names, alias)) return match;
  }
  const auto mentions = [&](const std::string& name) { return mentions_axis(name, axis); };
  if (naming == Naming::known || std::ranges::count_if(names, mentions) != 1) return std::nullopt;
  return std::ranges::find_if(names, mentions) - names.begin();
}

std::optional<Triple> find_colour_names(std::span<const std::string> names) {
  for (const auto& aliases : colour_aliases) {
    const auto red = find_alias(names, aliases[0]);
    const auto green = find_alias(names, aliases[1]);
    const auto blue = find_alias(names, aliases[2]);
    if (red && green && blue) return Triple{*red, *green, *blue};
  }
  return std::nullopt;
}

}  // namespace

std::string plain_name(std::string_view name) {
  const std::size_t bracket = name.find_first_of("([", 1);
  if (bracket != std::string_view::npos && (name.ends_with(')') || name.ends_with(']'))) name = name.substr(0, bracket);
  std::string plain = lower_case(name);
  if (plain.starts_with(scalar_prefix)) plain.erase(0, scalar_prefix.size());
  std::erase_if(plain, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; });
  return plain;
}

std::optional<Triple> find_position(std::span<const std::string> names, Naming naming) {
  Triple position{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto match = find_axis(names, axis, naming);
    if (!match || std::count(position.begin(), position.begin() + axis, *match) != 0) return std::nullopt;
    position[axis] = *match;
  }
  return position;
}

std::string UniqueNames::claim(const std::string& name) {
  std::string unique = name;
  for (int copy = 2; !taken_.insert(unique).second; ++copy) unique = fmt::format("{}_{}", name, copy);
  return unique;
}

std::vector<Spelling> name_fields(Table& table, bool keep_names) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const Column& column : table.columns) names.push_back(column.field.name);
  const auto position = find_position(names);
  if (!position) {
    std::string list;
    for (std::size_t i = 0; i < std::min<std::size_t>(names.size(), 12); ++i)
      list += fmt::format(" {}", excerpt(names[i]));
    throw Error("the points have no x, y and z; their fields are{}", list.empty() ? " none" : list);
  }

  if (*position != Triple{0, 1, 2} && !find_position(names, Naming::known)) {
    table.warnings.push_back(fmt::format("{}, {} and {} were taken for x, y and z", excerpt(names[(*position)[0]]),
                                         excerpt(names[(*position)[1]]), excerpt(names[(*position)[2]])));
  }

  UniqueNames unique;
  std::vector<Spelling> spellings(names.size());
  const auto colour = keep_names ? std::nullopt : find_colour_names(names);
  for (std::size_t i = 0; i < 3; ++i) {
    spellings[(*position)[i]].column = unique.claim(axis_names[i]);
    if (colour) spellings[(*colour)[i]].column = unique.claim(colour_names[i]);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    Spelling& spelling = spellings[i];
    spelling.in_file = names[i];
    if (spelling.column.empty()) {
      spelling.column = unique.claim(names[i].empty() ? fmt::format("column_{}", i + 1) : names[i]);
    }
    table.columns[i].field.name = spelling.column;
  }

  std::vector<Column> columns;
  columns.reserve(names.size());
  for (const std::size_t index : *position) columns.push_back(std::move(table.columns[index]));
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(*position, i) == 0) columns.push_back(std::move(table.columns[i]));
  }
  table.columns = std::move(columns);
  return spellings;
}

std::optional<ColourFields> find_colour(const Table& table, bool typed) {
  const auto has = [&](const std::string& name) { return column_named(table, name).has_value(); };
  ColourFields colour;
  double greatest = 0;
  bool floats = !typed;
  if (std::ranges::all_of(colour.names, has)) {
    for (const std::string& name : colour.names) {
      const Column& column = table.columns[*column_named(table, name)];
      const Encoding& encoding = column.field.encoding;
      greatest = std::max(greatest, stored_extremes(column).second * encoding.scale + encoding.offset);
      floats = floats || is_float(encoding.type) || encoding.is_scaled();
    }
  }
  if (greatest > 0) {
    // Floats from a renderer overshoot 1 a little.
    colour.gain = floats && greatest < 2 ? 1.0F : greatest <= 255 ? 1.0F / 255 : 1.0F / 65535;
    return colour;
  }
  ColourFields splat{{"f_dc_0", "f_dc_1", "f_dc_2"}, splat_gain, 0.5F};
  if (std::ranges::all_of(splat.names, has)) return splat;
  return std::nullopt;
}

bool looks_like_degrees(const Table& table) {
  // One point settles most clouds, without a pass over all.
  if (const double x = table.size != 0 ? table.columns[0].value(0) : 0; std::isfinite(x) && std::abs(x) > 360)
    return false;
  std::array<double, 3> extent{};
  std::array<double, 3> reach{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Encoding& encoding = table.columns[axis].field.encoding;
    const auto [least, greatest] = stored_extremes(table.columns[axis]);
    extent[axis] = (greatest - least) * encoding.scale;
    reach[axis] = std::max(std::abs(least * encoding.scale + encoding.offset),
                           std::abs(greatest * encoding.scale + encoding.offset));
    if (axis < 2 && (extent[axis] <= 0 || reach[axis] > (axis == 0 ? 360 : 90))) return false;
  }
  // A needle, far from the origin for its width.
  const double width = std::max(extent[0], extent[1]);
  return extent[2] > 100 * width && std::max(reach[0], reach[1]) > 20 * width;
}

std::optional<std::size_t> column_named(const Table& table, std::string_view name) {
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (table.columns[i].field.name == name) return i;
  }
  return std::nullopt;
}

std::pair<double, double> stored_extremes(const Column& column) {
  constexpr std::size_t piece = std::size_t{1} << 20;
  std::vector<std::pair<double, double>> pieces(column.size() / piece + 1);
  parallel_for(pieces.size(), [&](std::size_t index) {
    pieces[index] = visit_type(column.field.encoding.type, [&]<class T>(T) {
      T least = std::numeric_limits<T>::max();
      T greatest = std::numeric_limits<T>::lowest();
      for (const T value : column.stored<T>().subspan(index * piece, std::min(piece, column.size() - index * piece))) {
        if constexpr (std::is_floating_point_v<T>) {
          if (!std::isfinite(value)) continue;
        }
        least = std::min(least, value);
        greatest = std::max(greatest, value);
      }
      return std::pair<double, double>(least, greatest);
    });
  });
  return {std::ranges::min(pieces | std::views::keys), std::ranges::max(pieces | std::views::values)};
}

void convert_column(Column& column, ScalarType type) {
  if (column.field.encoding == Encoding{type}) return;
  Column converted({column.field.name, {type}}, column.size());
  visit_type(type, [&]<class T>(T) {
    const std::span<T> stored = converted.stored<T>();
    const double* doubles =
        column.field.encoding == Encoding{ScalarType::float64} ? column.stored<double>().data() : nullptr;
    for (std::size_t i = 0; i < stored.size(); ++i)
      stored[i] = static_cast<T>(doubles != nullptr ? doubles[i] : column.value(i));
  });
  column = std::move(converted);
}

ScalarType integer_type_for(double least, double greatest) {
  using enum ScalarType;
  for (const ScalarType type : {uint8, int8, uint16, int16, uint32, int32, int64, uint64}) {
    const Slot slot{{"", {type}}};
    if (slot.can_hold(least) && slot.can_hold(greatest)) return type;
  }
  return float64;
}

}  // namespace cloudsieve::formats
