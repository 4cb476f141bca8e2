#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cloudsieve/cloud.hpp"

namespace cloudsieve::v1 {

struct ReadOptions {
  Backend backend = Backend::automatic;
  std::vector<std::string> columns{};  ///< Names for the columns of a file that has none.
};

/// The options of `cloudsieve filter` for its output.
struct WriteOptions {
  bool force = false;                  ///< Replace files that exist.
  std::optional<std::uint8_t> mark{};  ///< Write the rejected points too, with this classification.
  bool scores = false;                 ///< Also write the fields that steps make only on request.
  std::filesystem::path indices{};     ///< If not empty, gets the kept points' indices: one a line, or as .npy.
  bool keep_organized = false;         ///< Keep a PCD's grid, with NaN for the dropped points.
  std::vector<std::string> fields{};   ///< If not empty, only these and the position; "all" stands for the usual ones.
  bool float32 = false;                ///< Round the positions to float32.
  std::vector<double> las_scale{};     ///< If not empty, the step of LAS's grid: one for all axes, or one for each.
};

/// "sample" and "sample:N" are the built-in sample.
Cloud read(const std::filesystem::path& file, const ReadOptions& options = {});
/// Several files as one cloud.
Cloud read_all(const std::vector<std::filesystem::path>& files, const ReadOptions& options = {});

/// Writes the kept points, whole or not at all, in the format that the name's ending gives. Only `force` replaces a
/// file. Returns the steps' warnings, and those of what the format could not hold.
std::vector<std::string> write(const Cloud& cloud, const std::filesystem::path& file, bool force = false);
std::vector<std::string> write_with(const Cloud& cloud, const std::filesystem::path& file, const WriteOptions& options);

struct Filtered {
  std::size_t points = 0;
  std::size_t kept = 0;
  std::vector<std::string> warnings{};
};

struct FilterReport : Filtered {
  std::vector<StepReport> steps;
};

/// As `--memory`, for the whole process: the most that calls from file to file plan to take, of the host and of the GPU
/// each. 0 lifts the limit.
void limit_memory(std::uint64_t bytes);

/// Reads, runs the steps and writes, as `cloudsieve filter` does: in slices or tiles if the input does not fit in
/// memory.
Filtered filter(const std::filesystem::path& input, const std::vector<Step>& steps, const std::filesystem::path& output,
                bool force = false, const ReadOptions& options = {});
/// The inputs are one cloud.
FilterReport filter_with(const std::vector<std::filesystem::path>& inputs, const std::vector<Step>& steps,
                         const std::filesystem::path& output, const WriteOptions& options,
                         const ReadOptions& reading = {});

}  // namespace cloudsieve::v1
