#include <pugixml.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "core/crs/systems.hpp"
#include "core/crs/units.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/e57/e57.hpp"
#include "formats/e57/fields.hpp"
#include "formats/e57/packets.hpp"
#include "formats/intensity.hpp"
#include "formats/limits.hpp"
#include "formats/merge.hpp"
#include "formats/text/rows.hpp"

namespace cloudsieve::formats {
namespace e57 {
namespace {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;
constexpr Matrix identity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct Scan {
  Records records;
  Matrix rotation = identity;
  Vector translation{};
  double darkest = 0;
  double brightest = 0;
  std::optional<IntensityLimits> intensity_limits;
  std::size_t number = 0;  ///< Its place in the file, from 0.
};

/// XML leaves out a number that has its default value.
template <class T>
T parse(std::string_view text, T otherwise) {
  const std::size_t start = text.find_first_not_of(" \t\r\n+");
  if (start == text.npos) return otherwise;
  text = text.substr(start, text.find_last_not_of(" \t\r\n") + 1 - start);
  if constexpr (std::is_integral_v<T>) {
    T number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc() && end == text.data() + text.size()) return number;
  } else if (const auto number = parse_number(text, DecimalMark::either); number && std::isfinite(*number)) {
    return *number;
  }
  throw Error("the XML has {} in place of a number", excerpt(text));
}

template <class T>
T attribute(pugi::xml_node node, const char* name, T otherwise) {
  return parse(node.attribute(name).value(), otherwise);
}

double value_of(pugi::xml_node node) {
  return parse(node.text().get(), 0.0) * attribute(node, "scale", 1.0) + attribute(node, "offset", 0.0);
}

void check_depth(pugi::xml_node node, std::size_t depth) {
  if (depth > max_nesting) throw Error("the XML is nested past the limit of {} levels", max_nesting);
  for (const pugi::xml_node child : node.children()) check_depth(child, depth + 1);
}

Stream integer_stream(pugi::xml_node node, const std::string& name) {
  const auto minimum = attribute(node, "minimum", std::numeric_limits<std::int64_t>::min());
  const auto maximum = attribute(node, "maximum", std::numeric_limits<std::int64_t>::max());
  Encoding encoding{integer_type_for(minimum, maximum), attribute(node, "scale", 1.0), attribute(node, "offset", 0.0)};
  if (size_of(encoding.type) == 8) encoding.type = ScalarType::int64;
  if (maximum < minimum || !std::isnormal(encoding.scale))
    throw Error("the field {} has an impossible range or scale", excerpt(name));
  const std::uint64_t span = static_cast<std::uint64_t>(maximum) - static_cast<std::uint64_t>(minimum);
  return {Field{name, encoding}, static_cast<unsigned>(std::bit_width(span)), minimum};
}

/// The leaves of the prototype, depth first, are the streams.
void add_streams(pugi::xml_node parent, const std::string& prefix, std::vector<Stream>& streams,
                 std::vector<std::string>& left_out) {
  for (const pugi::xml_node node : parent.children()) {
    if (node.type() != pugi::node_element) continue;
    const std::string name = prefix + node.name();
    const std::string_view type = node.attribute("type").value();
    if (type == "Structure" || type == "Vector") {
      add_streams(node, name + "_", streams, left_out);
    } else if (type == "Float") {
      const bool single = std::string_view(node.attribute("precision").value()) == "single";
      streams.push_back({Field{name, {single ? ScalarType::float32 : ScalarType::float64}}, single ? 32U : 64U});
    } else if (type == "Integer" || type == "ScaledInteger") {
      streams.push_back(integer_stream(node, name));
    } else if (type == "String") {
      streams.emplace_back();
      left_out.push_back("the text field " + excerpt(name));
    } else {
      throw Error("the field {} has the unknown type {}", excerpt(name), excerpt(type));
    }
    check_limits(0, streams.size());
  }
}

Matrix rotation_of(pugi::xml_node quaternion) {
  const double w = value_of(quaternion.child("w"));
  const double x = value_of(quaternion.child("x"));
  const double y = value_of(quaternion.child("y"));
  const double z = value_of(quaternion.child("z"));
  const double s = 2 / (w * w + x * x + y * y + z * z);
  if (!std::isnormal(s)) return identity;  // Left out, or all zeros.
  return {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
           {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
           {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}}};
}

Scan parse_scan(pugi::xml_node node, std::vector<std::string>& left_out) {
  Scan scan;
  const pugi::xml_node points = node.child("points");
  scan.records.physical_offset = attribute<std::uint64_t>(points, "fileOffset", 0);
  scan.records.count = attribute<std::uint64_t>(points, "recordCount", 0);
  add_streams(points.child("prototype"), "", scan.records.streams, left_out);
  for (const pugi::xml_node codec : points.child("codecs").children("vectorChild")) {
    if (!codec.child("bitPackCodec")) throw Error("its points use a codec other than the standard's bitPackCodec");
  }
  scan.rotation = rotation_of(node.child("pose").child("rotation"));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    scan.translation[axis] = value_of(node.child("pose").child("translation").child(axis_names[axis]));
  }
  scan.darkest = value_of(node.child("colorLimits").child("colorRedMinimum"));
  scan.brightest = value_of(node.child("colorLimits").child("colorRedMaximum"));
  const pugi::xml_node limits = node.child("intensityLimits");
  const IntensityLimits stated{value_of(limits.child("intensityMinimum")), value_of(limits.child("intensityMaximum"))};
  if (stated.least < stated.greatest) scan.intensity_limits = stated;
  return scan;
}

/// What the file's intensities are a share of: the limits that its scans share, or else each scan's own.
std::optional<IntensityLimits> common_limits(const std::vector<Scan>& scans) {
  std::vector<std::optional<IntensityLimits>> limits;
  for (const Scan& scan : scans) {
    if (find_field(scan.records.fields(), "intensity")) limits.push_back(scan.intensity_limits);
  }
  if (limits.empty()) return std::nullopt;
  return std::ranges::count(limits, limits[0]) == std::ssize(limits) ? limits[0] : level_limits;
}

/// Renames three columns, if all are there.
std::optional<Triple> rename(Table& table, const std::array<const char*, 3>& from,
                             const std::array<const char*, 3>& to) {
  Triple columns{};
  for (std::size_t i = 0; i < 3; ++i) {
    const auto index = column_named(table, from[i]);
    if (!index) return std::nullopt;
    columns[i] = *index;
  }
  for (std::size_t i = 0; i < 3; ++i) table.columns[columns[i]].field.name = to[i];
  return columns;
}

/// Replaces three columns by `change(their values, point)`, in float64.
template <class Change>
void transform(Table& table, const Triple& columns, Change change) {
  parallel_for(3, [&](std::size_t i) { convert_column(table.columns[columns[i]], ScalarType::float64); });
  const auto x = table.columns[columns[0]].stored<double>();
  const auto y = table.columns[columns[1]].stored<double>();
  const auto z = table.columns[columns[2]].stored<double>();
  constexpr std::size_t block = 1 << 16;
  parallel_for((table.size + block - 1) / block, [&](std::size_t index) {
    for (std::size_t i = index * block; i < std::min(table.size, (index + 1) * block); ++i) {
      const Vector changed = change(Vector{x[i], y[i], z[i]}, i);
      std::tie(x[i], y[i], z[i]) = std::tuple_cat(changed);
    }
  });
}

Vector moved(const Matrix& rotation, const Vector& point, Vector translation) {
  for (std::size_t i = 0; i < 3; ++i) {
    translation[i] += rotation[i][0] * point[0] + rotation[i][1] * point[1] + rotation[i][2] * point[2];
  }
  return translation;
}

/// Brings a scan's points into the file's frame. The stored numbers stay where nothing has to change.
void place(Table& table, const Scan& scan) {
  auto position = rename(table, {"cartesianX", "cartesianY", "cartesianZ"}, axis_names);
  const bool spherical = !position;
  if (spherical) position = rename(table, {"sphericalRange", "sphericalAzimuth", "sphericalElevation"}, axis_names);
  if (!position) throw Error("a scan has neither cartesian nor spherical coordinates");
  // State 1 is a direction without a range, and 2 is nothing.
  const auto state = column_named(table, spherical ? "sphericalInvalidState" : "cartesianInvalidState");
  const bool any_invalid = state && stored_extremes(table.columns[*state]).second > 0;
  if (spherical || any_invalid || scan.rotation != identity || scan.translation != Vector{}) {
    transform(table, *position, [&](Vector point, std::size_t i) {
      if (any_invalid && table.columns[*state].value(i) != 0) return Vector{NAN, NAN, NAN};
      if (spherical) {
        const auto [range, azimuth, elevation] = point;
        const double level = range * std::cos(elevation);
        point = {level * std::cos(azimuth), level * std::sin(azimuth), range * std::sin(elevation)};
      }
      return moved(scan.rotation, point, scan.translation);
    });
  }
  const auto normal = rename(table, {"nor:normalX", "nor:normalY", "nor:normalZ"}, {"nx", "ny", "nz"});
  if (normal && scan.rotation != identity) {
    transform(table, *normal,
              [&](const Vector& direction, std::size_t) { return moved(scan.rotation, direction, {}); });
    for (const std::size_t index : *normal) convert_column(table.columns[index], ScalarType::float32);
  }
}

Table read_scan(const Pages& pages, const Scan& scan, bool with_levels, const Progress& progress) {
  Table table = read_records(pages, scan.records, progress);
  for (Column& column : table.columns) {
    if (column.field.encoding.scale < 0) convert_column(column, ScalarType::float64);
  }
  place(table, scan);
  name_fields(table);
  drop_invalid_values(table, scan.darkest);
  add_return_numbers(table);
  if (with_levels) add_intensity_level(table, scan.intensity_limits);
  add_number(table, "scan", scan.number);
  table.colour = find_colour(table);
  // The values tell the usual depths apart better than the limits, which writers fill in carelessly.
  const double range = scan.brightest - scan.darkest;
  if (table.colour && range > 0 && (scan.darkest != 0 || (range != 1 && range != 255 && range != 65535))) {
    table.colour->gain = static_cast<float>(1 / range);
    table.colour->bias = static_cast<float>(-scan.darkest / range);
  }
  return table;
}

Table read_scans(const Pages& pages, const std::vector<Scan>& scans, std::uint64_t total, const Progress& progress) {
  if (scans.empty()) {
    constexpr Encoding doubles{ScalarType::float64};
    return make_table(std::array<Field, 3>{{{"x", doubles}, {"y", doubles}, {"z", doubles}}}, 0);
  }
  std::uint64_t bytes = 0;
  for (const Scan& scan : scans) bytes += scan.records.count * bytes_per_point(scan.records.fields());
  require_memory(total, bytes);
  const bool with_levels = common_limits(scans) == level_limits;
  std::vector<Table> parts;
  double done = 0;
  for (const Scan& scan : scans) {
    const double from = std::exchange(done, done + static_cast<double>(scan.records.count) / total);
    parts.push_back(read_scan(pages, scan, with_levels, part_of(progress, from, done)));
  }
  return parts.size() == 1 ? std::move(parts[0]) : merge(parts);
}

}  // namespace
}  // namespace e57

Reader open_e57(const OpenRequest& request) {
  using namespace e57;
  const Pages pages(request.file);
  std::string xml = pages.xml();
  pugi::xml_document document;
  if (const auto parsed =
          document.load_buffer_inplace(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
      !parsed) {
    throw Error("its XML is corrupt at byte {}: {}", with_commas(parsed.offset), parsed.description());
  }
  check_depth(document, 0);
  const pugi::xml_node root = document.child("e57Root");
  if (!root) throw Error("its XML has no e57Root");

  Reader reader;
  std::vector<Scan> scans;
  std::size_t number = 0;
  for (const pugi::xml_node node : root.child("data3D").children("vectorChild")) {
    Scan scan = parse_scan(node, reader.origin.left_out);
    scan.number = number++;
    require_room(pages, scan.records);
    reader.size += scan.records.count;
    check_limits(reader.size, 0);
    if (reader.size / 8 > pages.size()) throw Error("its scans promise more points than the file can hold");
    if (scan.records.count != 0) scans.push_back(std::move(scan));
  }
  if (root.child("images2D").child("vectorChild")) reader.origin.left_out.emplace_back("its images");
  reader.crs = with_default_unit(stated_system(root.child("coordinateMetadata").text().get()), metre());
  reader.origin.intensity_limits = common_limits(scans);
  reader.read = [pages, scans](auto, std::uint64_t total, const Progress& progress) {
    return read_scans(pages, scans, total, progress);
  };
  if (scans.empty()) return reader;
  // A packet holds a different number of values of each field, so a scan can only be read from its start.
  reader.preview = [pages, scans](const PreviewBudget& budget) {
    return read_runs(scans.size(), budget, [&](std::uint64_t place, std::uint64_t count) {
      Scan start = scans[place];
      start.records.count = std::min(start.records.count, count);
      return read_scan(pages, start, /*with_levels=*/false, {});
    });
  };
  return reader;
}

}  // namespace cloudsieve::formats
