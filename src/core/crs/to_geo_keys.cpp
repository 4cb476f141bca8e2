#include <algorithm>
#include <string_view>

#include "core/crs/geo_key_table.hpp"
#include "core/crs/geo_keys.hpp"
#include "core/crs/proj.hpp"
#include "core/crs/systems.hpp"
#include "core/crs/units.hpp"

namespace cloudsieve {
namespace {

using namespace geo_keys;
using proj::context;
using proj::Object;

std::uint16_t or_user_defined(std::optional<unsigned> code) {
  return code && *code < user_defined ? *code : user_defined;
}

std::uint16_t unit_code(const Unit& unit) {
  return unit.name == "metre" ? 9001 : unit.name == "foot" ? 9002 : unit.name == "US survey foot" ? 9003 : user_defined;
}

void put_geodetic(GeoKeys& keys, const Object& crs) {
  keys.codes[geodetic_crs] = or_user_defined(proj::found_code(crs));
  if (keys.codes[geodetic_crs] != user_defined) return;
  keys.texts[geodetic_citation] = proj::name_of(crs);
  keys.codes[datum] = or_user_defined(proj::stated_code(Object(PROJ(crs_get_datum_forced)(context(), crs.get()))));
  keys.codes[angular_unit] = 9102;
  const Object shape(PROJ(get_ellipsoid)(context(), crs.get()));
  keys.codes[ellipsoid] = or_user_defined(proj::stated_code(shape));
  PROJ(ellipsoid_get_parameters)(context(), shape.get(), &keys.numbers[semi_major_axis].emplace_back(), nullptr,
                                 nullptr, &keys.numbers[inverse_flattening].emplace_back());
}

void put_projection(GeoKeys& keys, const Object& crs, const Unit& unit) {
  put_geodetic(keys, Object(PROJ(crs_get_geodetic_crs)(context(), crs.get())));
  keys.codes[angular_unit] = 9102;
  keys.codes[projection] = user_defined;
  const Object conversion(PROJ(crs_get_coordoperation)(context(), crs.get()));
  const char* code = nullptr;
  PROJ(coordoperation_get_method_info)(context(), conversion.get(), nullptr, nullptr, &code);
  const auto table = methods();
  const auto method = std::ranges::find(table, std::string_view(code != nullptr ? code : ""), &Method::code);
  if (method == table.end()) return;
  keys.codes[projection_method] = method->number;
  for (const Parameter& parameter : method->parameters) {
    const int index = PROJ(coordoperation_get_param_index)(context(), conversion.get(), parameter.name);
    double value = 0;
    double size = 1;
    PROJ(coordoperation_get_param)(context(), conversion.get(), index, nullptr, nullptr, nullptr, &value, nullptr,
                                   &size, nullptr, nullptr, nullptr, nullptr);
    const double in = parameter.type == PJ_UT_ANGULAR ? degree().size : parameter.type == PJ_UT_LINEAR ? unit.size : 1;
    keys.numbers[parameter.keys[0]] = {value * (size / in)};
  }
}

}  // namespace

std::optional<GeoKeys> to_geo_keys(const CoordinateSystem& crs) {
  const proj::Parts parts(crs);
  const auto& unit = crs.horizontal_unit();
  if (!parts.horizontal || !unit) return std::nullopt;
  GeoKeys keys;
  const Object flat = proj::unbound(parts.flat());
  // The shift of a datum that has no code has no standard key.
  if (proj::type_of(parts.horizontal) == PJ_TYPE_BOUND_CRS && !crs.epsg()) return std::nullopt;
  keys.texts[citation] = proj::name_of(flat);
  if (proj::type_of(flat) == PJ_TYPE_PROJECTED_CRS) {
    keys.codes[model_type] = projected;
    keys.codes[projected_crs] = or_user_defined(proj::found_code(flat));
    const bool is_coded = keys.codes[projected_crs] != user_defined;
    if (!is_coded) put_projection(keys, flat, *unit);
    if (!is_coded || unit_code(*unit) != user_defined) keys.codes[linear_unit] = unit_code(*unit);
    if (!is_coded && unit_code(*unit) == user_defined) keys.numbers[linear_unit_size] = {unit->size};
  } else {
    keys.codes[model_type] = parts.is_geocentric() ? geocentric : geographic;
    put_geodetic(keys, proj::unbound(parts.horizontal));
  }
  if (const auto up = proj::axis_unit(parts.vertical, 0)) {
    keys.codes[vertical_crs] = or_user_defined(proj::found_code(parts.vertical));
    keys.texts[vertical_citation] = proj::name_of(parts.vertical);
    if (unit_code(*up) != user_defined) keys.codes[vertical_unit] = unit_code(*up);
    if (keys.codes[vertical_crs] == user_defined) {
      const Object frame(PROJ(crs_get_datum_forced)(context(), proj::unbound(parts.vertical).get()));
      keys.codes[vertical_datum] = or_user_defined(proj::stated_code(frame));
    }
  }
  // Keys have no room for much that WKT can say, so the proof is to read them back.
  const CoordinateSystem read_back = from_geo_keys(keys);
  const bool is_whole = read_back.is_understood() && (!parts.has_heights() || read_back.vertical_unit()) &&
                        proj::Parts(read_back).has_height_datum() == parts.has_height_datum();
  return is_whole && agree(read_back, crs) ? std::optional(keys) : std::nullopt;
}

}  // namespace cloudsieve
