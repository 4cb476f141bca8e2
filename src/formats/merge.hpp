#pragma once

#include <string>
#include <vector>

#include "core/table.hpp"

namespace cloudsieve::formats {

/// The points of `parts` one after another, with every field of each and no value changed, except that colours of
/// different depths are brought to 16 bits. A field that a part lacks is 0 there, or NaN in floats. Sets the columns,
/// the colour and the warnings, and frees each part's columns as it goes.
Table merge(std::vector<Table>& parts);

/// Gives all points of a part a number to tell them by, on request, unless the part has a field of that name.
void add_number(Table& part, const std::string& name, std::size_t number);

/// More points of one of the parts, as merge() would have made them had it given `model`. All but the columns and the
/// size are the model's.
Table conformed(Table part, const Table& model);

}  // namespace cloudsieve::formats
