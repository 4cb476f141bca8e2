#include "formats/origin.hpp"

namespace cloudsieve::formats {

const Origin& origin_of(const Table& table) {
  static const Origin none;
  const auto* origin = std::any_cast<Origin>(&table.origin);
  return origin != nullptr ? *origin : none;
}

}  // namespace cloudsieve::formats
