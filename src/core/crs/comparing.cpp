#include "core/crs/comparing.hpp"

#include "core/crs/definition.hpp"
#include "core/crs/systems.hpp"
#include "core/crs/units.hpp"
#include "core/error.hpp"

namespace cloudsieve {

std::optional<std::string> check_comparable(const std::string& cloud, const CoordinateSystem& crs,
                                            const std::string& reference, const CoordinateSystem& other) {
  const auto both = [&] {
    return fmt::format("{} is in {}, but the reference {} is in {}", cloud, in_words(crs), reference, in_words(other));
  };
  if (!agree(crs, other)) {
    const bool can_move = crs.is_understood() && other.is_understood();
    const std::string target = other.epsg() ? system_text(other) : "CRS";
    throw Error("{}; first {}, or say with --crs none that they are alike", both(),
                can_move ? "move it with --reproject " + target : "bring it to the same unit with --scale");
  }
  if (!other.definition().of_files.empty())
    throw Error("the files of the reference {} are in different systems; reproject them first", reference);
  const auto size = [](const std::optional<Unit>& unit) { return unit ? unit->size : 1; };
  if (size(crs.horizontal_unit()) == size(other.horizontal_unit()) &&
      size(height_unit(crs)) == size(height_unit(other)))
    return std::nullopt;
  return both() + "; they are compared as if their units were the same";
}

}  // namespace cloudsieve
