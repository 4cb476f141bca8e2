#include "core/crs/systems.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/crs/definition.hpp"
#include "core/crs/memo.hpp"
#include "core/crs/proj.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

using proj::Object;
using proj::Parts;

constexpr std::size_t nowhere = std::string_view::npos;

std::string stripped(std::string_view text, std::string_view margin) {
  const std::size_t first = text.find_first_not_of(margin);
  return first == nowhere ? "" : std::string(text.substr(first, text.find_last_not_of(margin) + 1 - first));
}

bool is_crs(const Object& object) { return object && PROJ(is_crs)(object.get()) != 0; }

Object create(std::string text) {
  // Without this, a PROJ string is an operation.
  if (text.starts_with('+') || text.starts_with("proj=")) text += " +type=crs";
  return Object(PROJ(create)(proj::context(), text.c_str()));
}

CoordinateSystem read_wkt(const std::string& wkt) {
  const Object crs = obstacle_to_proj() ? nullptr : proj::from_wkt(wkt);
  CoordinateSystem::Definition definition;
  if (is_crs(crs)) {
    definition = proj::definition_of(crs);
  } else {
    const std::string name = wkt.substr(wkt.find('"') + 1, longest_system_name);
    definition.name = printable(name.substr(0, name.find('"')));
    if (definition.name.empty()) definition.name = "unnamed";
  }
  definition.wkt = wkt;
  return CoordinateSystem(std::move(definition));
}

/// PROJ would look any other text up as a part of some system's name, and find one.
CoordinateSystem read_code(const std::string& text) {
  const std::string lower = lower_case(text);
  const bool is_code = lower.starts_with("epsg:") || lower.starts_with("urn:") || lower.starts_with("+proj=");
  const Object crs = is_code && !obstacle_to_proj() ? create(text) : nullptr;
  auto definition = is_crs(crs) ? proj::definition_of(crs) : CoordinateSystem::Definition{};
  definition.name = printable(text.substr(0, longest_system_name));
  return CoordinateSystem(std::move(definition));
}

CoordinateSystem ask_proj(const std::string& text) {
  const bool is_number = text.find_first_not_of("0123456789+") == nowhere;
  const Object crs = create(is_number ? "EPSG:" + text : text);
  const std::string shown = fmt::format("{:?}", text.substr(0, 60));
  constexpr std::string_view forms = "give a code such as EPSG:2154 or EPSG:2154+5720, WKT, or a PROJ string";
  if (!crs)
    throw UsageError("PROJ knows no coordinate system {} ({}); {}", shown, printable(proj::last_error()), forms);
  if (!is_crs(crs)) throw UsageError("{} is not a coordinate system; {}", shown, forms);
  if (!Parts(crs).horizontal) throw UsageError("{} is a system of heights alone; {}", shown, forms);
  auto definition = proj::definition_of(crs);
  if (!is_number && text.find_first_of(":=[{") == nowhere) {
    // PROJ settles for a part of a name: "foo" finds Amersfoort.
    const auto letters = [](const std::string& name) {
      std::string plain = lower_case(name);
      std::erase_if(plain, [](char letter) { return std::string_view(" _-/").find(letter) != nowhere; });
      return plain;
    };
    if (letters(definition.name) != letters(text))
      throw UsageError("no coordinate system is named {}; did you mean {:?}?", shown, definition.name);
  }
  if (definition.name == "unknown") definition.name = printable(text.substr(0, longest_system_name));
  return CoordinateSystem(std::move(definition));
}

bool equivalent(const Object& a, const Object& b) {
  const auto east_first = [](const Object& crs) {
    Object turned(PROJ(normalize_for_visualization)(proj::context(), crs.get()));
    return turned ? std::move(turned) : proj::copy(crs);
  };
  const Object first = proj::unbound(a);
  const Object second = proj::unbound(b);
  if (const auto code = proj::stated_code(first); code && code == proj::stated_code(second)) return true;
  const auto alike = [](const Object& one, const Object& other) {
    return PROJ(is_equivalent_to_with_ctx)(proj::context(), one.get(), other.get(),
                                           PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS) != 0;
  };
  if (!alike(east_first(first), east_first(second))) return false;
  // A datum that has no name is known only by its shift to WGS 84.
  const auto is_shifted = [](const Object& crs) { return proj::type_of(crs) == PJ_TYPE_BOUND_CRS; };
  const auto shift = [](const Object& crs) { return Object(PROJ(crs_get_coordoperation)(proj::context(), crs.get())); };
  return !is_shifted(a) || !is_shifted(b) || proj::has_named_datum(first) || alike(shift(a), shift(b));
}

bool parts_agree(const Parts& a, const Parts& b) {
  if (a.horizontal && b.horizontal && !equivalent(a.flat(), b.flat())) return false;
  if (!a.has_height_datum() || !b.has_height_datum()) return true;
  return a.vertical && b.vertical ? equivalent(a.vertical, b.vertical) : a.is_3d() && b.is_3d();
}

}  // namespace

CoordinateSystem stated_system(std::string_view text) {
  const std::string bare = stripped(text, " \t\r\n'\"");
  if (bare.empty()) return {};
  static Memo<std::string, CoordinateSystem> memo;
  const bool is_wkt = bare.find('"') != nowhere && bare.find_first_of("[(") < bare.find('"');
  return memo.get(bare, [&] { return is_wkt ? read_wkt(bare) : read_code(bare); });
}

CoordinateSystem parse_system(std::string_view text) {
  const std::string bare = stripped(text, " \t\r\n");
  if (lower_case(bare) == "none") return {};
  static Memo<std::string, CoordinateSystem> memo;
  return memo.get(bare, [&] { return ask_proj(bare); });
}

std::string system_text(const CoordinateSystem& crs) {
  if (!crs.is_understood()) return "none";
  const Parts parts(crs);
  const auto vertical = proj::found_code(parts.vertical);
  if (!crs.epsg() || (parts.vertical && !vertical)) return proj::to_wkt(parts.joined());
  return fmt::format("EPSG:{}", *crs.epsg()) + (vertical ? fmt::format("+{}", *vertical) : "");
}

std::string plainest_wkt(const CoordinateSystem& crs) {
  if (!crs.is_understood()) return crs.wkt();
  const PJ_GUESSED_WKT_DIALECT dialect = PROJ(context_guess_wkt_dialect)(proj::context(), crs.wkt().c_str());
  if (dialect == PJ_GUESSED_WKT1_GDAL || dialect == PJ_GUESSED_WKT1_ESRI) return crs.wkt();
  const std::string plain = proj::to_wkt(proj::from_wkt(crs.wkt()), PJ_WKT1_GDAL);
  const CoordinateSystem read_back = stated_system(plain);
  return read_back.is_understood() && agree(read_back, crs) ? plain : crs.wkt();
}

bool agree(const CoordinateSystem& a, const CoordinateSystem& b) {
  if (a == b) return true;
  const auto differ = [](const std::optional<Unit>& first, const std::optional<Unit>& second) {
    return first && second && (first->size != second->size || first->is_angle != second->is_angle);
  };
  if (differ(a.horizontal_unit(), b.horizontal_unit()) || differ(a.vertical_unit(), b.vertical_unit())) return false;
  if (a.name().empty() || b.name().empty()) return true;
  if (!a.is_understood() || !b.is_understood()) return a.name() == b.name();
  static Memo<std::pair<std::string, std::string>, bool> memo;
  return memo.get({a.wkt(), b.wkt()}, [&] { return parts_agree(Parts(a), Parts(b)); });
}

CoordinateSystem with_files(const CoordinateSystem& crs, std::vector<CoordinateSystem> of_files) {
  CoordinateSystem::Definition definition = crs.definition();
  definition.of_files = std::move(of_files);
  return CoordinateSystem(std::move(definition));
}

std::string in_words(const CoordinateSystem& crs) {
  if (!crs.name().empty()) return fmt::format("{:?}", crs.name());
  const auto& unit = crs.horizontal_unit() ? crs.horizontal_unit() : crs.vertical_unit();
  return unit ? "units of one " + unit->name : "no stated system";
}

}  // namespace cloudsieve
