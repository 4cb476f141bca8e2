// libgeotiff links PROJ, so it is loaded beside it, and only for a cloud that has a system or a unit. It lays the keys
// out in memory, and never sees the file.
#include "formats/geotiff/key_tags.hpp"

#include <geo_simpletags.h>
#include <geotiff.h>
#include <geovalues.h>
#include <xtiffio.h>

#include <algorithm>
#include <memory>

#include "core/crs/beside_proj.hpp"
#include "core/crs/geo_keys.hpp"
#include "core/crs/systems.hpp"
#include "core/crs/units.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

#define GEOTIFF(name) reinterpret_cast<decltype(&(name))>(symbol_beside_proj(CLOUDSIEVE_GEOTIFF_LIBRARY, #name))

namespace cloudsieve::formats {
namespace {

/// A text's length and place have 16 bits.
constexpr std::size_t longest_text = 30'000;

GeoKeys keys_for(const CoordinateSystem& crs, std::vector<std::string>& warnings) {
  if (auto keys = to_geo_keys(crs)) return *std::move(keys);
  GeoKeys keys;
  if (crs.is_understood() && plainest_wkt(crs).size() < longest_text) {
    keys.codes[GTModelTypeGeoKey] = KvUserDefined;
    keys.texts[PCSCitationGeoKey] = "ESRI PE String = " + plainest_wkt(crs);
    warnings.push_back(fmt::format(
        "GeoTIFF's keys cannot express {}, so it is written as WKT, which not every program reads", in_words(crs)));
    return keys;
  }
  if (!crs.wkt().empty())
    warnings.push_back(fmt::format("the GeoTIFF does not state the system {}; declare it with --crs", in_words(crs)));
  if (const auto& unit = crs.horizontal_unit(); unit && !unit->is_angle) {
    keys.codes[ProjLinearUnitsGeoKey] = *unit == metre() ? Linear_Meter : KvUserDefined;
    if (*unit != metre()) keys.numbers[ProjLinearUnitSizeGeoKey] = {unit->size};
  }
  return keys;
}

template <class List>
List contents(ST_TIFF* tags, int tag) {
  int count = 0;
  int type = 0;
  void* data = nullptr;
  if (GEOTIFF(ST_GetKey)(tags, tag, &count, &type, &data) == 0) return {};
  const auto* first = static_cast<const List::value_type*>(data);
  return List(first, first + count);
}

KeyTags laid_out(const GeoKeys& keys) {
  const std::unique_ptr<ST_TIFF, decltype(&ST_Destroy)> tags(GEOTIFF(ST_Create)(), GEOTIFF(ST_Destroy));
  const std::unique_ptr<GTIF, decltype(&GTIFFree)> geotiff(GEOTIFF(GTIFNewSimpleTags)(tags.get()), GEOTIFF(GTIFFree));
  const auto set = [&](int key, tagtype_t type, std::size_t count, auto value) {
    GEOTIFF(GTIFKeySet)(geotiff.get(), static_cast<geokey_t>(key), type, static_cast<int>(count), value);
  };
  // GDAL takes a vertical system only from version 1.1.
  GEOTIFF(GTIFSetVersionNumbers)(geotiff.get(), 1, 1, keys.codes.contains(VerticalCSTypeGeoKey) ? 1 : 0);
  set(GTRasterTypeGeoKey, TYPE_SHORT, 1, static_cast<int>(RasterPixelIsArea));
  for (const auto& [key, code] : keys.codes) set(key, TYPE_SHORT, 1, int{code});
  for (const auto& [key, numbers] : keys.numbers) {
    numbers.size() == 1 ? set(key, TYPE_DOUBLE, 1, numbers[0]) : set(key, TYPE_DOUBLE, numbers.size(), numbers.data());
  }
  for (const auto& [key, text] : keys.texts) {
    std::string plain = printable(text.substr(0, longest_text));
    std::ranges::replace(plain, '|', '/');  // A bar ends a text.
    set(key, TYPE_ASCII, 0, plain.c_str());
  }
  if (GEOTIFF(GTIFWriteKeys)(geotiff.get()) == 0) throw Error("libgeotiff refused its keys");
  return {contents<std::vector<std::uint16_t>>(tags.get(), TIFFTAG_GEOKEYDIRECTORY),
          contents<std::vector<double>>(tags.get(), TIFFTAG_GEODOUBLEPARAMS),
          contents<std::string>(tags.get(), TIFFTAG_GEOASCIIPARAMS)};
}

}  // namespace

KeyTags key_tags(const CoordinateSystem& crs, std::vector<std::string>& warnings) {
  if (crs.wkt().empty() && !crs.horizontal_unit()) return {};
  try {
    if (const auto& obstacle = obstacle_to_proj()) throw Error("{}", *obstacle);
    const GeoKeys keys = keys_for(crs, warnings);
    return keys.codes.empty() ? KeyTags{} : laid_out(keys);
  } catch (const Error& error) {
    warnings.push_back(fmt::format("the GeoTIFF does not state the system {}: {}", in_words(crs), error.what()));
    return {};
  }
}

}  // namespace cloudsieve::formats
