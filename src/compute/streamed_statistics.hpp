#pragma once

// What Statistics finds, to the bit, of values on the host that come in pieces and need not fit in memory.

#include <functional>
#include <optional>
#include <span>

#include "compute/statistics.hpp"
#include "core/table.hpp"

namespace cloudsieve {

/// Columns of equal length.
using Piece = std::span<const Column>;
/// Shows every piece to the visitor, each time that it is called, and from several threads at once.
using Scan = std::function<void(const std::function<void(Piece)>& visit)>;

struct Measured {
  std::uint64_t count = 0;
  Spread spread{};
};

/// Of the finite values of one of the pieces' columns, which has this encoding.
Measured measure_scanned(const Scan& scan, std::size_t column, const Encoding& encoding);

/// The nearest-rank percentile of the keys that are `among` these. Nothing if there is none.
std::optional<Key> percentile_of_scanned(const Scan& scan, std::size_t column, ScalarType type, KeyRange among,
                                         double percent);

}  // namespace cloudsieve
