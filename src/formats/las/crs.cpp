#include "formats/las/crs.hpp"

#include <fmt/format.h>

#include <map>

#include "core/crs/definition.hpp"
#include "core/crs/systems.hpp"
#include "core/text.hpp"

namespace cloudsieve::formats::las {
namespace {

/// From the keys of GeoTIFF 1.0, section 6.2.
CoordinateSystem from_geotiff(std::string_view directory, std::string_view texts) {
  constexpr std::uint16_t model_type = 1024, citation = 1026, geographic = 2048, geographic_citation = 2049;
  constexpr std::uint16_t projected = 3072, projected_citation = 3073, user_defined = 32767, in_texts = 34737;
  std::map<std::uint16_t, std::uint16_t> numbers;
  std::map<std::uint16_t, std::string_view> names;
  for (std::size_t entry = 8; entry + 8 <= directory.size(); entry += 8) {
    const auto [key, place, length, value] = load<std::array<std::uint16_t, 4>>(&directory[entry]);
    if (place == 0) numbers[key] = value;
    if (place == in_texts && value < texts.size()) names[key] = padded_text(texts.substr(value, length));
  }
  CoordinateSystem::Definition crs;
  const bool degrees =
      numbers[projected] == 0 && (numbers[model_type] == 2 || (numbers[model_type] == 0 && numbers[geographic] != 0));
  if (degrees) crs.horizontal_unit = {"degree", 0.017453292519943295, true};
  const std::uint16_t code = numbers[degrees ? geographic : projected];
  if (code != 0 && code < user_defined) {
    crs.epsg = code;
    crs.name = fmt::format("EPSG:{}", code);
  }
  for (const std::uint16_t key : {projected_citation, citation, geographic_citation}) {
    if (crs.name.empty()) crs.name = printable(names[key].substr(0, names[key].find('|')));
  }
  if (crs.name.empty() && code == user_defined) crs.name = "user-defined";
  return CoordinateSystem(crs);
}

}  // namespace

CoordinateSystem coordinate_system(const Header& header) {
  const auto data_of = [&](const RecordKind& kind) {
    const auto records = header.find(kind);
    return records.empty() ? std::string_view() : records.front()->data;
  };
  CoordinateSystem keys = from_geotiff(data_of({wkt_record.user, 34735}), data_of({wkt_record.user, 34737}));
  auto crs = stated_system(padded_text(data_of(wkt_record))).definition();
  if (crs.name.empty()) return keys;
  if (!crs.epsg) crs.epsg = keys.epsg();
  return CoordinateSystem(crs);
}

void set_coordinate_system(Header& header, const CoordinateSystem& crs, std::vector<std::string>& warnings) {
  if (coordinate_system(header) == crs) return;
  if (!crs.wkt().empty() && crs.wkt().size() < 65535) {
    header.vlrs.push_back(make_vlr(wkt_record, "OGC WKT", crs.wkt() + '\0'));
  } else if (!crs.name().empty()) {
    warnings.push_back(fmt::format("the coordinate system {} is not WKT, and was left out", excerpt(crs.name())));
  }
}

}  // namespace cloudsieve::formats::las
