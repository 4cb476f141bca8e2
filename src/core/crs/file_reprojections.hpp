#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/crs/reprojection.hpp"

namespace cloudsieve {

/// As Reprojection, for a cloud whose files may each be in their own system. A file that states none is taken to be in
/// the cloud's.
class FileReprojections {
 public:
  FileReprojections(const CoordinateSystem& from, const CoordinateSystem& to);

  /// Whether apply() must be told each point's file.
  [[nodiscard]] bool differ() const { return !way_of_file_.empty(); }
  /// Whether the points are in that system already.
  [[nodiscard]] bool moves_nothing() const { return moves_nothing_; }
  [[nodiscard]] const CoordinateSystem& result() const { return result_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  [[nodiscard]] std::vector<std::string> apply(const std::array<std::span<double>, 3>& axes,
                                               std::span<const std::uint32_t> files, const Progress& progress) const;

 private:
  std::vector<Reprojection> ways_;  ///< One for each distinct system, and first the cloud's.
  std::vector<std::size_t> way_of_file_;
  CoordinateSystem result_;
  bool moves_nothing_ = true;
  std::vector<std::string> warnings_;
};

}  // namespace cloudsieve
