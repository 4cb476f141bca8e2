#pragma once

// Brute force over values, sharing no code with the engine.

#include <optional>
#include <vector>

#include "core/bounds.hpp"
#include "core/table.hpp"
#include "steps/step.hpp"

namespace cloudsieve::reference {

using Kept = std::vector<bool>;

Kept finite(const Table& table);
const Column& column_named(const Table& table, const std::string& name);
/// Those that are not NaN, in order.
std::vector<double> sorted_values(const Column& column, const Kept& kept);
Kept range(const Table& table, const Threshold& step, Kept kept);
std::optional<Bounds> bounds(const Table& table, const Kept& kept);

}  // namespace cloudsieve::reference
