#pragma once

// Moves numbers between a pipeline and plain arrays. Everything is called within a Mapping.

#include <span>
#include <string>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// Queues the copy of `count` numbers, which the device can reach, to a column's points from `first` on.
void copy_in(ResidentCloud& cloud, ResidentColumn& column, const Strided& from, std::uint64_t first,
             std::uint64_t count);
/// The same from host memory, which is free again on return.
void upload(ResidentCloud& cloud, ResidentColumn& column, const Strided& from, std::uint64_t count);
/// Sets every field of these points to zero.
void clear_points(ResidentCloud& cloud, std::uint64_t first, std::uint64_t end);

// The rest write device memory, in file order, and need a finished pipeline.

/// A byte for each point of the source: 1 if it is kept.
void copy_mask(Pipeline& pipeline, std::uint8_t* bytes);
void copy_indices(Pipeline& pipeline, std::int64_t* indices);
/// A row of `columns` for each kept point. `type` is a float type, or else the columns' own.
void copy_values(Pipeline& pipeline, std::span<const ColumnPtr> columns, ScalarType type, std::byte* rows);
/// The same for every point of the source. One whose position is not finite has NaN, or 0.
void copy_all_values(Pipeline& pipeline, std::span<const ColumnPtr> columns, ScalarType type, std::byte* rows);
/// The least finite value of each of up to four columns, and then the greatest; NaN where there is none.
void copy_extremes(Pipeline& pipeline, std::span<const ColumnPtr> columns, double* ends);

}  // namespace cloudsieve
