#include "formats/withheld.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace cloudsieve {

std::uint64_t count_withheld(const Table& table) {
  const auto index = find_field(table.fields(), withheld_field);
  if (!index) return 0;
  const Column& flags = table.columns[*index];
  return visit_type(flags.field.encoding.type, [&]<class T>(T) -> std::uint64_t {
    return std::ranges::count_if(flags.stored<T>(), [](T flag) { return flag > 0; });
  });
}

std::string withheld_warning(const std::string& name, std::uint64_t count) {
  return fmt::format("{}: {} {} flagged as withheld, and kept like any other; --range {}:0:0 leaves {} out", name,
                     with_commas(count), count == 1 ? "point is" : "points are", withheld_field,
                     count == 1 ? "it" : "them");
}

}  // namespace cloudsieve
