#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "core/table.hpp"

namespace cloudsieve {

struct Coprocessor;

/// One bit for each point, in file order: point i is bit i % 8 of byte i / 8.
using Selection = std::vector<std::uint8_t>;

struct WriteOptions {
  bool force = false;             ///< Replace files that exist.
  bool keep_organized = false;    ///< PCD only: write every point, with a NaN position for those not kept.
  std::filesystem::path indices;  ///< If not empty, gets the kept points' indices: one a line, or as .npy.
  Progress progress;
  /// If not empty, only these fields, in this order. The position is always written, and comes first unless it is
  /// named. "all" stands for the usual fields, beside which one that is written only on request can be named.
  std::vector<std::string> fields;
  bool float32 = false;           ///< Round the positions to float32, in a format that gives them a type.
  std::vector<double> las_scale;  ///< If not empty, the step of LAS's grid: one for all axes, or one for each.
  const Coprocessor* coprocessor = nullptr;
};

/// Refuses an unknown format (a UsageError), or a path that exists or cannot be written, before any long work.
void check_output(const std::filesystem::path& path, const WriteOptions& options);

/// Writes the kept points in the format that the path's ending names, and returns warnings of what it could not hold.
/// After an Error or Cancelled, the path is as it was.
std::vector<std::string> write_cloud(const Table& table, const Selection& kept, const std::filesystem::path& path,
                                     const WriteOptions& options = {});

}  // namespace cloudsieve
