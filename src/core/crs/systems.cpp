#include "core/crs/systems.hpp"

#include <algorithm>
#include <charconv>

#include "core/crs/definition.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The EPSG code of the node at the start of `text` itself, and not of the nodes inside it.
unsigned code_of(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    quoted ^= text[i] == '"';
    if (quoted) continue;
    if (text[i] == ']' && --depth == 0) break;
    if (text[i] != '[' || ++depth != 2 || !text.substr(i).starts_with("[\"EPSG\"")) continue;
    unsigned code = 0;
    const std::size_t digits = text.find_first_of("0123456789", i);
    if (digits != nowhere) std::from_chars(text.data() + digits, text.data() + text.size(), code);
    return code;
  }
  return 0;
}

}  // namespace

CoordinateSystem stated_system(std::string_view wkt) {
  constexpr std::size_t longest_name = 200;
  const std::size_t quote = wkt.find('"');
  if (quote == nowhere || wkt.find('[') > quote) {
    if (wkt.find_first_not_of(" \t\r\n'\"") == nowhere) return {};
    CoordinateSystem::Definition crs{printable(wkt.substr(0, longest_name))};
    if (wkt.starts_with("EPSG:")) std::from_chars(wkt.data() + 5, wkt.data() + wkt.size(), crs.epsg.emplace());
    return CoordinateSystem(crs);
  }
  const std::string_view name = wkt.substr(quote + 1, longest_name);
  CoordinateSystem::Definition crs{printable(name.substr(0, name.find('"'))), std::string(wkt)};
  const std::size_t projected = std::min(wkt.find("PROJCS["), wkt.find("PROJCRS["));
  std::size_t geographic = std::min(wkt.find("GEOGCS["), wkt.find("GEOGCRS["));
  if (wkt.find("CS[ellipsoidal") != nowhere) geographic = std::min(geographic, wkt.find("GEODCRS["));
  if (geographic < projected) crs.horizontal_unit = {"degree", 0.017453292519943295, true};
  if (const std::size_t node = std::min(projected, geographic); node != nowhere) crs.epsg = code_of(wkt.substr(node));
  if (crs.epsg == 0U) crs.epsg.reset();
  return CoordinateSystem(crs);
}

bool agree(const CoordinateSystem& a, const CoordinateSystem& b) {
  if (a.name().empty() || b.name().empty()) return true;
  return a.epsg() && b.epsg() ? a.epsg() == b.epsg() : a.name() == b.name();
}

}  // namespace cloudsieve
