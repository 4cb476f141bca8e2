#pragma once

#include "core/table.hpp"

// What the standard's fields of a scan mean for each other. They all stay, under their own names.
namespace cloudsieve::formats::e57 {

/// Makes the intensities and time stamps that are flagged as invalid NaN, and such colours `black`.
void drop_invalid_values(Table& scan, double black);

/// Adds LAS's `return_number`, which counts from 1 where `returnIndex` counts from 0, and `number_of_returns`.
void add_return_numbers(Table& scan);

}  // namespace cloudsieve::formats::e57
