#pragma once

#include <vector>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// The first kept point, in file order, that holds a value.
struct Holder {
  std::uint64_t source_index = 0;
  std::array<double, 3> position{};
};

struct FieldExtent {
  Field field;
  KeyRange keys;                  ///< The finite values of the kept points.
  std::array<Holder, 2> holders;  ///< Of the least and the greatest, unless there are none.
};

/// These wait for the device.
FieldExtent field_extent(Pipeline& pipeline, std::string_view field);
/// Of all that are listed.
std::vector<FieldExtent> field_extents(Pipeline& pipeline);

}  // namespace cloudsieve
