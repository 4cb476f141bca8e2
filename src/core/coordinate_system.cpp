#include "core/coordinate_system.hpp"

#include <utility>

#include "core/crs/definition.hpp"
#include "core/crs/memo.hpp"
#include "core/crs/proj.hpp"

namespace cloudsieve {

CoordinateSystem::CoordinateSystem(Definition definition)
    : definition_(std::make_shared<const Definition>(std::move(definition))) {}

const CoordinateSystem::Definition& CoordinateSystem::definition() const {
  static const Definition none;
  return definition_ ? *definition_ : none;
}

const std::string& CoordinateSystem::name() const { return definition().name; }
const std::string& CoordinateSystem::wkt() const { return definition().wkt; }
const std::optional<Unit>& CoordinateSystem::horizontal_unit() const { return definition().horizontal_unit; }
const std::optional<Unit>& CoordinateSystem::vertical_unit() const { return definition().vertical_unit; }
bool CoordinateSystem::is_geographic() const { return horizontal_unit() && horizontal_unit()->is_angle; }
bool CoordinateSystem::is_understood() const { return definition().is_understood; }

std::optional<unsigned> CoordinateSystem::epsg() const {
  if (definition().stated_epsg || !is_understood()) return definition().stated_epsg;
  static Memo<std::string, std::optional<unsigned>> found;
  return found.get(wkt(), [&] { return proj::found_code(proj::Parts(*this).horizontal); });
}

bool CoordinateSystem::operator==(const CoordinateSystem& other) const {
  return definition_ == other.definition_ || definition() == other.definition();
}

}  // namespace cloudsieve
