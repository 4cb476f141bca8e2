#include "core/crs/proj.hpp"

#include <array>
#include <charconv>
#include <string_view>

#include "core/crs/definition.hpp"
#include "core/crs/systems.hpp"
#include "core/crs/units.hpp"
#include "core/text.hpp"

namespace cloudsieve::proj {
namespace {

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

}  // namespace

Object copy(const Object& object) { return Object(object ? PROJ(clone)(context(), object.get()) : nullptr); }

Object from_wkt(const std::string& wkt) {
  constexpr std::array<const char*, 2> options{"STRICT=NO"};
  return Object(PROJ(create_from_wkt)(context(), wkt.c_str(), options.data(), nullptr, nullptr));
}

Object from_epsg(unsigned code, PJ_CATEGORY category) {
  return Object(PROJ(create_from_database)(context(), "EPSG", std::to_string(code).c_str(), category, 0, nullptr));
}

std::string to_wkt(const Object& object, PJ_WKT_TYPE version) {
  constexpr std::array<const char*, 3> options{"MULTILINE=NO", "ALLOW_ELLIPSOIDAL_HEIGHT_AS_VERTICAL_CRS=YES"};
  return text_or_empty(PROJ(as_wkt)(context(), object.get(), version, options.data()));
}

std::string name_of(const Object& object) {
  return object ? printable(text_or_empty(PROJ(get_name)(object.get())).substr(0, longest_system_name)) : "";
}

PJ_TYPE type_of(const Object& object) { return object ? PROJ(get_type)(object.get()) : PJ_TYPE_UNKNOWN; }

std::optional<unsigned> stated_code(const Object& object) {
  if (!object || text_or_empty(PROJ(get_id_auth_name)(object.get(), 0)) != "EPSG") return std::nullopt;
  const std::string_view digits = PROJ(get_id_code)(object.get(), 0);
  unsigned code = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), code);
  return code != 0 ? std::optional(code) : std::nullopt;
}

std::optional<unsigned> found_code(const Object& crs) {
  const Object plain = unbound(crs);
  if (const auto code = stated_code(plain); code || !plain) return code;
  int* confidence = nullptr;
  const List matches(PROJ(identify)(context(), plain.get(), "EPSG", nullptr, &confidence));
  constexpr int equivalent = 70;
  const bool found = matches && PROJ(list_get_count)(matches.get()) > 0 && confidence[0] >= equivalent;
  PROJ(int_list_destroy)(confidence);
  return found ? stated_code(Object(PROJ(list_get)(context(), matches.get(), 0))) : std::nullopt;
}

Object unbound(const Object& crs) {
  return type_of(crs) == PJ_TYPE_BOUND_CRS ? Object(PROJ(get_source_crs)(context(), crs.get())) : copy(crs);
}

Object bound_like(Object crs, const Object& model) {
  if (type_of(model) != PJ_TYPE_BOUND_CRS) return crs;
  const Object hub(PROJ(get_target_crs)(context(), model.get()));
  const Object shift(PROJ(crs_get_coordoperation)(context(), model.get()));
  return Object(PROJ(crs_create_bound_crs)(context(), crs.get(), hub.get(), shift.get()));
}

bool has_named_datum(const Object& crs) {
  const Object datum(PROJ(crs_get_datum_forced)(context(), unbound(crs).get()));
  return !lower_case(name_of(datum)).starts_with("unknown");
}

std::optional<Unit> axis_unit(const Object& crs, int axis) {
  if (!crs) return std::nullopt;
  const Object axes(PROJ(crs_get_coordinate_system)(context(), unbound(crs).get()));
  if (!axes || axis >= PROJ(cs_get_axis_count)(context(), axes.get())) return std::nullopt;
  const char* name = nullptr;
  double size = 0;
  PROJ(cs_get_axis_info)(context(), axes.get(), axis, nullptr, nullptr, nullptr, &size, &name, nullptr, nullptr);
  const bool is_angle = axis < 2 && PROJ(cs_get_type)(context(), axes.get()) == PJ_CS_TYPE_ELLIPSOIDAL;
  return make_unit(printable(text_or_empty(name)), size, is_angle);
}

Object with_unit(const Object& crs, const Unit& unit) {
  if (axis_unit(crs, 0) == unit && axis_unit(crs, 2).value_or(unit) == unit) return copy(crs);
  const Object altered(
      PROJ(crs_alter_cs_linear_unit)(context(), unbound(crs).get(), unit.name.c_str(), unit.size, nullptr, nullptr));
  // The old name may well have the old unit in it.
  std::string name = name_of(crs);
  for (const std::string_view old : {" (ftUS)", " (ft)", " (m)"}) {
    if (name.ends_with(old)) name.resize(name.size() - old.size());
  }
  const auto named = [&](const std::string& text) {
    return Object(PROJ(alter_name)(context(), altered.get(), text.c_str()));
  };
  Object renamed = named(name + " (" + symbol_of(unit) + ")");
  // A vertical system is found only by its name, which in metres has no unit.
  auto code = found_code(renamed);
  if (!code && type_of(altered) == PJ_TYPE_VERTICAL_CRS) code = found_code(named(name));
  return bound_like(code ? from_epsg(*code) : std::move(renamed), crs);
}

Parts::Parts(const Object& crs) {
  const Object plain = unbound(crs);
  if (type_of(plain) == PJ_TYPE_COMPOUND_CRS) {
    horizontal = bound_like(Object(PROJ(crs_get_sub_crs)(context(), plain.get(), 0)), crs);
    vertical.reset(PROJ(crs_get_sub_crs)(context(), plain.get(), 1));
    if (type_of(unbound(vertical)) != PJ_TYPE_VERTICAL_CRS) vertical.reset();
  } else {
    (type_of(plain) == PJ_TYPE_VERTICAL_CRS ? vertical : horizontal) = copy(crs);
  }
}

Parts::Parts(const CoordinateSystem& crs) : Parts(crs.is_understood() ? from_wkt(crs.wkt()) : nullptr) {}

bool Parts::has_height_datum() const {
  return vertical ? type_of(vertical) == PJ_TYPE_BOUND_CRS || has_named_datum(vertical) : is_3d();
}

Object Parts::flat() const {
  return is_3d() ? Object(PROJ(crs_demote_to_2D)(context(), nullptr, horizontal.get())) : copy(horizontal);
}

Object Parts::joined() const {
  if (!horizontal || !vertical) return copy(horizontal ? horizontal : vertical);
  const std::string name = name_of(horizontal) + " + " + name_of(vertical);
  return Object(PROJ(create_compound_crs)(context(), name.c_str(), horizontal.get(), vertical.get()));
}

CoordinateSystem::Definition definition_of(const Object& crs) {
  const Parts parts(crs);
  CoordinateSystem::Definition definition{
      .name = name_of(crs),
      .wkt = to_wkt(crs),
      .stated_epsg = stated_code(unbound(parts.horizontal)),
      .horizontal_unit = axis_unit(parts.horizontal, 0),
      .vertical_unit = parts.vertical ? axis_unit(parts.vertical, 0) : axis_unit(parts.horizontal, 2),
      .is_understood = true};
  if (definition.name.empty()) definition.name = "unnamed";
  definition.height_unit = likely_height_unit(definition.horizontal_unit, definition.vertical_unit);
  return definition;
}

}  // namespace cloudsieve::proj
