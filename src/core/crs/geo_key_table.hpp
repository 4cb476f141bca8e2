#pragma once

#include <proj.h>
#include <proj_experimental.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// What GeoTIFF's keys stand for, in EPSG's terms.
namespace cloudsieve::geo_keys {

enum Key : std::uint16_t {
  model_type = 1024,
  citation = 1026,
  geodetic_crs = 2048,
  geodetic_citation = 2049,
  datum = 2050,
  prime_meridian = 2051,
  angular_unit = 2054,
  angular_unit_size = 2055,
  ellipsoid = 2056,
  semi_major_axis = 2057,
  semi_minor_axis = 2058,
  inverse_flattening = 2059,
  prime_meridian_longitude = 2061,
  to_wgs84 = 2062,
  projected_crs = 3072,
  projected_citation = 3073,
  projection = 3074,
  projection_method = 3075,
  linear_unit = 3076,
  linear_unit_size = 3077,
  vertical_crs = 4096,
  vertical_citation = 4097,
  vertical_datum = 4098,
  vertical_unit = 4099,
};

enum Model : std::uint8_t { projected = 1, geographic = 2, geocentric = 3 };

/// In place of an EPSG code: other keys spell the thing out.
inline constexpr std::uint16_t user_defined = 32767;

struct Parameter {
  const char* code;
  const char* name;
  PJ_UNIT_TYPE type;
  std::vector<std::uint16_t> keys;  ///< The one that is written, and then those that writers use in its place.
  std::optional<double> if_absent;
};

struct Method {
  std::uint16_t number;  ///< GeoTIFF's, which two variants may share.
  const char* code;
  const char* name;
  std::vector<Parameter> parameters;
};

std::span<const Method> methods();

}  // namespace cloudsieve::geo_keys
