#pragma once

#include <vector>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

struct OfferedField {
  Field field;
  bool is_all_zero = false;
};

/// The fields at the end of the stack, for an open menu: the classes first, and last those that the file left at zero.
std::vector<OfferedField> offered_fields(Pipeline& pipeline);

/// Its row in that menu. Returns whether it was chosen.
bool field_row(const OfferedField& offered, bool ticked = false);

}  // namespace cloudsieve
