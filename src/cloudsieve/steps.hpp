#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "cloudsieve/types.hpp"

namespace cloudsieve::v1 {

/// A flag of the command line without its dashes, and its argument: {"sor", "8:2"}, {"range", "z:p5:p95"}.
struct Step {
  std::string name;
  std::string argument{};
  bool inverted = false;
  bool enabled = true;
};

/// Keeps low <= value <= high, with no digit lost. An infinite bound is open.
Step range(const std::string& field, double low, double high);
/// Moves the points by a 4x4 matrix, given row by row.
Step transform(const std::array<double, 16>& matrix);

/// Throws a UsageError if the step is malformed.
void check(const Step& step);

std::vector<Step> read_recipe(const std::filesystem::path& file);
void write_recipe(const std::vector<Step>& steps, const std::filesystem::path& file, bool force = false);

}  // namespace cloudsieve::v1
