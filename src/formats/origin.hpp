#pragma once

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/table.hpp"
#include "formats/format.hpp"

namespace cloudsieve {
struct Subset;
}

namespace cloudsieve::formats {

struct Spelling {
  std::string column;
  std::string in_file;
};

/// What `gps_time` counts its seconds from.
struct GpsClock {
  bool is_of_week = false;  ///< From the start of a week, though not which.
  double offset = 0;        ///< Otherwise standard GPS time, less this.

  static GpsClock week() { return {.is_of_week = true}; }
  static GpsClock adjusted() { return {.offset = 1e9}; }
  bool operator==(const GpsClock&) const = default;
};

/// The values of `field` that stand for the weakest echo and the strongest.
struct IntensityLimits {
  double least = 0;
  double greatest = 0;
  std::string field = "intensity";

  bool operator==(const IntensityLimits&) const = default;
};

/// What Table::origin holds: all that a file said besides its points.
struct Origin {
  const Format* format = nullptr;     ///< Null for a table that no one format describes.
  std::vector<Spelling> spellings;    ///< Every field, in the file's order.
  std::vector<std::string> left_out;  ///< Parts of the file that no writer keeps: `12 "face" elements`.
  std::any details;                   ///< The format's own, for its writer.
  bool merged = false;                ///< Whether the table has the points of other files too.
  std::shared_ptr<const Subset> subset;
  std::size_t rows = 1;         ///< Of an organized cloud.
  bool is_depth_image = false;  ///< Whether that is what a camera at the origin sees along z.
  std::optional<GpsClock> clock;
  std::optional<IntensityLimits> intensity_limits;
  /// Set if the position was read as float32. Gives the greatest magnitude of a coordinate, which may take a while.
  std::function<double()> float32_reach;
};

/// An empty Origin for a table that no file made.
const Origin& origin_of(const Table& table);

/// Whether one file's header still tells how far the points lie and how finely: they have been moved by a matrix, or
/// into a system whose unit is known.
bool header_foretells_position(const Table& table);

}  // namespace cloudsieve::formats
