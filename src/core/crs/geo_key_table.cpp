#include "core/crs/geo_key_table.hpp"

namespace cloudsieve::geo_keys {
namespace {

std::vector<Method> make_methods() {
  constexpr PJ_UNIT_TYPE angle = PJ_UT_ANGULAR;
  constexpr PJ_UNIT_TYPE length = PJ_UT_LINEAR;
  const Parameter latitude{"8801", "Latitude of natural origin", angle, {3081, 3085, 3089}, 0};
  const Parameter longitude{"8802", "Longitude of natural origin", angle, {3080, 3084, 3088, 3095}};
  const Parameter scale{"8805", "Scale factor at natural origin", PJ_UT_SCALE, {3092, 3093}, 1};
  const Parameter easting{"8806", "False easting", length, {3082, 3086, 3090}, 0};
  const Parameter northing{"8807", "False northing", length, {3083, 3087, 3091}, 0};
  const Parameter parallel{"8823", "Latitude of 1st standard parallel", angle, {3078}};
  const std::vector plain{latitude, longitude, easting, northing};
  const std::vector scaled{latitude, longitude, scale, easting, northing};
  const std::vector<Parameter> conic{{"8821", "Latitude of false origin", angle, {3085, 3081, 3089}, 0},
                                     {"8822", "Longitude of false origin", angle, {3084, 3080, 3088}},
                                     parallel,
                                     {"8824", "Latitude of 2nd standard parallel", angle, {3079}},
                                     {"8826", "Easting at false origin", length, {3086, 3082, 3090}, 0},
                                     {"8827", "Northing at false origin", length, {3087, 3083, 3091}, 0}};
  const auto oblique = [&](const Parameter& east, const Parameter& north) {
    return std::vector<Parameter>{{"8811", "Latitude of projection centre", angle, {3089, 3081, 3085}},
                                  {"8812", "Longitude of projection centre", angle, {3088, 3080, 3084}},
                                  {"8813", "Azimuth at projection centre", angle, {3094}},
                                  {"8814", "Angle from Rectified to Skew Grid", angle, {3096}},
                                  {"8815", "Scale factor at projection centre", PJ_UT_SCALE, {3093, 3092}, 1},
                                  east,
                                  north};
  };
  return {
      {1, "9807", "Transverse Mercator", scaled},
      {3, "9812", "Hotine Oblique Mercator (variant A)", oblique(easting, northing)},
      {7, "9805", "Mercator (variant B)", {parallel, longitude, easting, northing}},
      {7, "9804", "Mercator (variant A)", scaled},
      {8, "9802", "Lambert Conic Conformal (2SP)", conic},
      {9, "9801", "Lambert Conic Conformal (1SP)", scaled},
      {10, "9820", "Lambert Azimuthal Equal Area", plain},
      {11, "9822", "Albers Equal Area", conic},
      {12, "1125", "Azimuthal Equidistant", plain},
      {15, "9810", "Polar Stereographic (variant A)", scaled},
      {15,
       "9829",
       "Polar Stereographic (variant B)",
       {{"8832", "Latitude of standard parallel", angle, {3081}},
        {"8833", "Longitude of origin", angle, {3095, 3080}},
        easting,
        northing}},
      {16, "9809", "Oblique Stereographic", scaled},
      {18, "9806", "Cassini-Soldner", plain},
      {22, "9818", "American Polyconic", plain},
      {26, "9811", "New Zealand Map Grid", plain},
      {9815, "9815", "Hotine Oblique Mercator (variant B)",
       oblique({"8816", "Easting at projection centre", length, {3082, 3090}, 0},
               {"8817", "Northing at projection centre", length, {3083, 3091}, 0})},
  };
}

}  // namespace

std::span<const Method> methods() {
  static const std::vector<Method> table = make_methods();
  return table;
}

}  // namespace cloudsieve::geo_keys
