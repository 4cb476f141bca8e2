#pragma once

#include "core/table.hpp"

namespace cloudsieve {

/// Copies of a scan laid side by side in a square, cut off at `points`: a real cloud of any size for the benchmark.
Table repeated_scan(const Table& scan, std::size_t points);

}  // namespace cloudsieve
