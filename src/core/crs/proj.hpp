#pragma once

#include <proj.h>
#include <proj_experimental.h>

#include <memory>
#include <optional>
#include <string>

#include "core/coordinate_system.hpp"

/// PROJ(create) is proj_create, in the library that is loaded when it is first needed.
#define PROJ(name) reinterpret_cast<decltype(&proj_##name)>(::cloudsieve::proj::symbol("proj_" #name))

// PROJ's C interface, for core/crs/ alone. Its functions answer null with null, so a chain needs one check, at its end.
namespace cloudsieve::proj {

void* symbol(const char* name);

/// The calling thread's own. An object stays on the thread that made it.
PJ_CONTEXT* context();

/// Why the last call on this thread failed.
std::string last_error();

struct Destroy {
  void operator()(PJ* object) const { PROJ(destroy)(object); }
  void operator()(PJ_OBJ_LIST* list) const { PROJ(list_destroy)(list); }
  void operator()(PJ_OPERATION_FACTORY_CONTEXT* search) const { PROJ(operation_factory_context_destroy)(search); }
};
using Object = std::unique_ptr<PJ, Destroy>;
using List = std::unique_ptr<PJ_OBJ_LIST, Destroy>;

Object copy(const Object& object);
Object from_wkt(const std::string& wkt);
Object from_epsg(unsigned code, PJ_CATEGORY category = PJ_CATEGORY_CRS);
/// On one line. Empty if that version of WKT cannot express it.
std::string to_wkt(const Object& object, PJ_WKT_TYPE version = PJ_WKT2_2019);

std::string name_of(const Object& object);
PJ_TYPE type_of(const Object& object);
std::optional<unsigned> stated_code(const Object& object);
/// The stated code, or else that of an equivalent system, which takes a search.
std::optional<unsigned> found_code(const Object& crs);

/// Without the shift to WGS 84 that may be attached to it.
Object unbound(const Object& crs);
/// `crs`, with the shift to WGS 84 that `model` has, if any.
Object bound_like(Object crs, const Object& model);
bool has_named_datum(const Object& crs);
std::optional<Unit> axis_unit(const Object& crs, int axis);
/// A projected, geocentric, local or vertical system, with its axes in another unit.
Object with_unit(const Object& crs, const Unit& unit);

/// A system taken apart. One with three axes of its own, such as EPSG:4979, is all `horizontal`.
struct Parts {
  Object horizontal;
  Object vertical;

  Parts() = default;
  explicit Parts(const Object& crs);
  /// Both are null unless it is understood.
  explicit Parts(const CoordinateSystem& crs);

  /// Whether z is a height above the ellipsoid, or an axis from the Earth's centre.
  [[nodiscard]] bool is_3d() const { return axis_unit(horizontal, 2).has_value(); }
  [[nodiscard]] bool is_geocentric() const { return type_of(unbound(horizontal)) == PJ_TYPE_GEOCENTRIC_CRS; }
  [[nodiscard]] bool has_heights() const { return vertical || is_3d(); }
  /// Whether it says what heights are measured from, and not only their unit.
  [[nodiscard]] bool has_height_datum() const;
  /// The system of x and y alone.
  [[nodiscard]] Object flat() const;
  [[nodiscard]] Object joined() const;
};

CoordinateSystem::Definition definition_of(const Object& crs);

}  // namespace cloudsieve::proj
