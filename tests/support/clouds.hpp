#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/table.hpp"
#include "steps/step.hpp"

namespace cloudsieve {

using Point = std::array<double, 3>;

/// The values are rounded onto the encoding's grid.
void add_column(Table& table, const Field& field, const std::vector<double>& values);
Table table_of(const std::vector<Point>& points, Encoding encoding = {ScalarType::float64});

/// A step from its text: "range z:0:1", or "sor 8:2 label-rejected 7".
Step step(const std::string& text);
std::vector<Step> steps(const std::vector<std::string>& texts);

/// A selection's bits, one to an element.
std::vector<bool> unpacked(const std::vector<std::uint8_t>& bits, std::size_t count);

}  // namespace cloudsieve
