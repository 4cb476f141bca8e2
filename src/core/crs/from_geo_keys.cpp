#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "core/crs/definition.hpp"
#include "core/crs/geo_key_table.hpp"
#include "core/crs/geo_keys.hpp"
#include "core/crs/memo.hpp"
#include "core/crs/proj.hpp"
#include "core/crs/systems.hpp"
#include "core/crs/units.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

using namespace geo_keys;
using proj::context;
using proj::Object;

/// Each part is null where the keys do not define it.
class KeyReader {
 public:
  explicit KeyReader(const GeoKeys& keys) : keys_(keys) {}

  [[nodiscard]] CoordinateSystem system() const {
    if (obstacle_to_proj()) return CoordinateSystem({.name = name()});
    proj::Parts parts;
    parts.horizontal = is_projected() ? projected_system() : geodetic_system();
    if (parts.horizontal && !parts.is_3d()) add_heights(parts);
    CoordinateSystem::Definition definition;
    if (const Object crs = parts.joined()) {
      definition = proj::definition_of(crs);
    } else {
      const bool in_angles = !is_projected() && (value(model_type) == geographic || value(geodetic_crs) != 0);
      definition.horizontal_unit = in_angles ? angle() : length();
    }
    if (const auto stated = unit(vertical_unit)) definition.vertical_unit = stated;
    definition.height_unit = likely_height_unit(definition.horizontal_unit, definition.vertical_unit);
    definition.name = name();
    if (definition.name.empty() && definition.is_understood) definition.name = "user-defined";
    if (const auto epsg = code(horizontal_key()); epsg && definition.is_understood && epsg != definition.stated_epsg)
      definition.name += fmt::format(" ({})", symbol_of(definition.horizontal_unit.value_or(metre())));
    if (parts.vertical && parts.has_height_datum()) {
      const auto vertical = proj::stated_code(parts.vertical);
      const bool coded = vertical && definition.name == fmt::format("EPSG:{}", definition.stated_epsg.value_or(0));
      definition.name += coded ? fmt::format("+{}", *vertical) : " + " + proj::name_of(parts.vertical);
    }
    return CoordinateSystem(std::move(definition));
  }

 private:
  [[nodiscard]] std::uint16_t value(Key key) const { return keys_.codes.contains(key) ? keys_.codes.at(key) : 0; }

  [[nodiscard]] std::optional<unsigned> code(Key key) const {
    return value(key) != 0 && value(key) < user_defined ? std::optional<unsigned>(value(key)) : std::nullopt;
  }

  [[nodiscard]] std::optional<double> number(std::uint16_t key) const {
    const auto found = keys_.numbers.find(key);
    return found != keys_.numbers.end() && !found->second.empty() ? std::optional(found->second[0]) : std::nullopt;
  }

  /// Its first part: some writers list more after a bar.
  [[nodiscard]] std::string text(Key key, std::string_view otherwise = "") const {
    const std::string all = keys_.texts.contains(key) ? keys_.texts.at(key) : "";
    const std::string first = printable(all.substr(0, std::min(all.find('|'), longest_system_name)));
    return first.empty() ? std::string(otherwise) : first;
  }

  [[nodiscard]] Object lookup(Key key, PJ_CATEGORY category = PJ_CATEGORY_CRS) const {
    const auto epsg = code(key);
    return epsg ? proj::from_epsg(*epsg, category) : nullptr;
  }

  [[nodiscard]] std::optional<Unit> unit(Key key, std::optional<double> own_size = {}) const {
    const bool is_angle = key == angular_unit;
    if (!code(key)) return make_unit("user-defined", own_size.value_or(0), is_angle);
    const char* name = nullptr;
    const char* category = nullptr;
    double size = 0;
    const std::string digits = std::to_string(value(key));
    if (PROJ(uom_get_info_from_database)(context(), "EPSG", digits.c_str(), &name, &size, &category) == 0 ||
        std::string_view(category) != (is_angle ? "angular" : "linear")) {
      return std::nullopt;
    }
    return make_unit(name, size, is_angle);
  }
  [[nodiscard]] std::optional<Unit> length() const { return unit(linear_unit, number(linear_unit_size)); }
  [[nodiscard]] Unit angle() const { return unit(angular_unit, number(angular_unit_size)).value_or(degree()); }

  [[nodiscard]] bool is_projected() const {
    return code(projected_crs) || value(model_type) == projected ||
           (value(model_type) == 0 && value(projected_crs) != 0);
  }
  [[nodiscard]] Key horizontal_key() const { return is_projected() ? projected_crs : geodetic_crs; }

  [[nodiscard]] std::string name() const {
    if (code(horizontal_key())) return fmt::format("EPSG:{}", value(horizontal_key()));
    return text(projected_citation,
                text(citation, text(geodetic_citation, value(horizontal_key()) == user_defined ? "user-defined" : "")));
  }

  /// A datum that has no code: an ellipsoid, and perhaps a shift to WGS 84.
  [[nodiscard]] Object own_datum() const {
    double major = number(semi_major_axis).value_or(0);
    const double minor = number(semi_minor_axis).value_or(major);
    double flattening = number(inverse_flattening).value_or(minor == major ? 0 : major / (major - minor));
    if (const Object known = lookup(ellipsoid, PJ_CATEGORY_ELLIPSOID))
      PROJ(ellipsoid_get_parameters)(context(), known.get(), &major, nullptr, nullptr, &flattening);
    if (major <= 0) return nullptr;
    double meridian = number(prime_meridian_longitude).value_or(0);
    double meridian_unit = angle().size;
    if (const Object known = lookup(prime_meridian, PJ_CATEGORY_PRIME_MERIDIAN))
      PROJ(prime_meridian_get_parameters)(context(), known.get(), &meridian, &meridian_unit, nullptr);
    const auto shift = keys_.numbers.find(to_wgs84);
    return proj::from_wkt(fmt::format(
        R"(GEOGCS["unknown",DATUM["unknown",SPHEROID["unknown",{},{}]{}],PRIMEM["{}",{}],UNIT["{}",{}]])", major,
        flattening, shift != keys_.numbers.end() ? fmt::format(",TOWGS84[{}]", fmt::join(shift->second, ",")) : "",
        meridian == 0 ? "Greenwich" : "unknown", meridian * meridian_unit / degree().size, angle().name, angle().size));
  }

  [[nodiscard]] Object geodetic_system() const {
    const Object known = lookup(geodetic_crs);
    const PJ_TYPE type = proj::type_of(known);
    const bool is_geocentric = value(model_type) == geocentric && !is_projected();
    if (type == PJ_TYPE_GEOCENTRIC_CRS) return proj::copy(known);
    if (!is_geocentric && (type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS))
      return proj::copy(known);
    const Object frame =
        known ? Object(PROJ(crs_get_datum_forced)(context(), known.get())) : lookup(datum, PJ_CATEGORY_DATUM);
    if (!frame) return is_geocentric ? nullptr : own_datum();
    const std::string name = proj::name_of(frame);
    if (is_geocentric)
      return Object(PROJ(create_geocentric_crs_from_datum)(context(), name.c_str(), frame.get(), "metre", 1));
    const Object axes(
        PROJ(create_ellipsoidal_2D_cs)(context(), PJ_ELLPS2D_LATITUDE_LONGITUDE, angle().name.c_str(), angle().size));
    return Object(PROJ(create_geographic_crs_from_datum)(context(), name.c_str(), frame.get(), axes.get()));
  }

  [[nodiscard]] Object conversion(const Method& method, const Unit& linear) const {
    const Unit angular = angle();
    const Unit unity{"unity"};
    std::vector<PJ_PARAM_DESCRIPTION> values;
    for (const Parameter& parameter : method.parameters) {
      const auto key = std::ranges::find_if(parameter.keys, [&](auto each) { return number(each).has_value(); });
      const auto given = key != parameter.keys.end() ? number(*key) : parameter.if_absent;
      if (!given) return nullptr;
      const Unit& in = parameter.type == PJ_UT_ANGULAR ? angular : parameter.type == PJ_UT_LINEAR ? linear : unity;
      values.push_back({parameter.name, "EPSG", parameter.code, *given, in.name.c_str(), in.size, parameter.type});
    }
    // The polar variants have the same keys. The first has its latitude at a pole.
    if (std::string_view(method.code) == "9810" && std::abs(std::abs(values[0].value * angular.size) - M_PI_2) > 1e-9)
      return nullptr;
    return Object(PROJ(create_conversion)(context(), "unnamed", nullptr, nullptr, method.name, "EPSG", method.code,
                                          static_cast<int>(values.size()), values.data()));
  }

  [[nodiscard]] Object projected_system() const {
    const auto stated_unit = length();
    if (code(projected_crs)) {
      Object known = lookup(projected_crs);
      const PJ_TYPE type = proj::type_of(known);
      // Some writers put any system's code here.
      if (type != PJ_TYPE_PROJECTED_CRS) return type == PJ_TYPE_GEOGRAPHIC_2D_CRS ? std::move(known) : nullptr;
      return stated_unit ? proj::with_unit(known, *stated_unit) : std::move(known);
    }
    const Unit linear = stated_unit.value_or(metre());
    Object way = lookup(projection, PJ_CATEGORY_COORDINATE_OPERATION);
    for (const Method& method : methods()) {
      if (!way && method.number == value(projection_method)) way = conversion(method, linear);
    }
    if (!way) return nullptr;
    const Object base = geodetic_system();
    const Object axes(
        PROJ(create_cartesian_2D_cs)(context(), PJ_CART2D_EASTING_NORTHING, linear.name.c_str(), linear.size));
    const std::string title = text(projected_citation, text(citation, "user-defined"));
    Object crs(PROJ(create_projected_crs)(context(), title.c_str(), proj::unbound(base).get(), way.get(), axes.get()));
    return proj::bound_like(std::move(crs), base);
  }

  void add_heights(proj::Parts& parts) const {
    const auto stated_unit = unit(vertical_unit);
    // GeoTIFF 1.0 had codes of its own, for heights above an ellipsoid and for six datums.
    const unsigned given = value(vertical_crs);
    if ((given >= 5001 && given <= 5033) || given == 4979) {
      if (stated_unit.value_or(metre()) == metre()) {
        parts.horizontal.reset(PROJ(crs_promote_to_3D)(context(), nullptr, parts.horizontal.get()));
        return;
      }
    }
    const bool is_datum = given >= 5101 && given <= 5106;
    Object known = is_datum ? nullptr : lookup(vertical_crs);
    if (proj::type_of(known) == PJ_TYPE_VERTICAL_CRS) {
      parts.vertical = stated_unit ? proj::with_unit(known, *stated_unit) : std::move(known);
      return;
    }
    const Object frame = lookup(is_datum ? vertical_crs : vertical_datum, PJ_CATEGORY_DATUM);
    // A unit alone needs a vertical part only if it is not the one that any reader would assume.
    if (!frame && (!stated_unit || stated_unit == likely_height_unit(proj::axis_unit(parts.horizontal, 0), {}))) return;
    const Unit in = stated_unit.value_or(metre());
    const std::string frame_name = frame ? proj::name_of(frame) : "unknown";
    parts.vertical.reset(PROJ(create_vertical_crs)(context(), text(vertical_citation, frame_name).c_str(),
                                                   frame_name.c_str(), in.name.c_str(), in.size));
    if (const auto epsg = frame ? proj::found_code(parts.vertical) : std::nullopt)
      parts.vertical = proj::from_epsg(*epsg);
  }

  const GeoKeys& keys_;
};

}  // namespace

CoordinateSystem from_geo_keys(const GeoKeys& keys) {
  static Memo<GeoKeys, CoordinateSystem> memo;
  return memo.get(keys, [&] { return KeyReader(keys).system(); });
}

}  // namespace cloudsieve
