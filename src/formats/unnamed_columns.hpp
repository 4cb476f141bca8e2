#pragma once

#include "core/table.hpp"

namespace cloudsieve::formats {

/// Names the columns of a text file or an array from their values. The first three are the position. After them, three
/// of unit length are a normal, three in a colour's range are a colour, one more is the intensity, and the others are
/// numbered.
void guess_names(Table& table);

}  // namespace cloudsieve::formats
