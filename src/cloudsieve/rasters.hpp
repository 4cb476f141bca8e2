#pragma once

// Rasters and volumes of a cloud's kept points, as `cloudsieve raster` and `cloudsieve volume` make them. Lengths are
// in the unit of x and y. Each function grids the points on their device, and waits for it.

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cloudsieve/cloud.hpp"

namespace cloudsieve::v1 {

namespace detail {
struct RasterParts;
}

/// What a cell makes of its points' finite values. `density` is their count over its area.
enum class CellReduction : std::uint8_t { mean, min, max, count, density };

struct RasterOptions {
  double cell = 1;
  std::string value = "z";  ///< A field.
  CellReduction reduce = CellReduction::mean;
  double fill = 0;  ///< Empty cells within this distance of data are interpolated.
};

/// A float for each cell, or NaN, in rows from north to south. It stays as it is whatever becomes of its cloud.
class GeoRaster {
 public:
  [[nodiscard]] std::size_t columns() const;
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] double cell() const;
  /// Its outer edges.
  [[nodiscard]] double west() const;
  [[nodiscard]] double north() const;
  [[nodiscard]] const Crs& crs() const;

  /// The values, in the memory that its cloud computes on.
  [[nodiscard]] const Bytes& bytes() const;
  [[nodiscard]] const float* data() const { return static_cast<const float*>(bytes().data()); }
  [[nodiscard]] std::vector<float> download() const;

 private:
  friend struct detail::RasterParts;
  explicit GeoRaster(std::shared_ptr<const detail::RasterParts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const detail::RasterParts> parts_;
};

/// It spans the cells of the kept points, of which there must be some.
GeoRaster raster_of(const Cloud& cloud, const RasterOptions& options, Stream stream = nullptr);

/// Whole or not at all. Only `force` replaces a file. Returns a warning if the file cannot state the system.
std::vector<std::string> write_raster(const GeoRaster& raster, const std::filesystem::path& file, bool force = false);

struct VolumeOptions {
  double cell = 1;
  double fill = 0;
  /// The x and y of a polygon's corners. If there are any, only the cells whose centres are inside it count.
  std::vector<std::array<double, 2>> outline{};
};

/// Areas are in the unit of x and y, squared, and volumes in that times the unit of z.
struct VolumeReport {
  double above = 0;  ///< Of the cloud over the base: the cut.
  double below = 0;  ///< Of the room beneath the base: the fill. It is positive too.
  double area = 0;
  double area_unmatched = 0;           ///< What lacks a height or a base, and so is left out.
  std::optional<double> cubic_metres;  ///< In one unit of volume, if the units are known.
  GeoRaster difference;                ///< The height above the base.
  std::vector<std::string> warnings;

  [[nodiscard]] double net() const { return above - below; }
};

/// The base is a surface through the outermost cells,
VolumeReport volume_over_rim(const Cloud& cloud, const VolumeOptions& options, Stream stream = nullptr);
/// a height,
VolumeReport volume_over_level(const Cloud& cloud, double level, const VolumeOptions& options, Stream stream = nullptr);
/// or the kept points of another cloud, which must be in the same system.
VolumeReport volume_against(const Cloud& cloud, const Cloud& base, const VolumeOptions& options,
                            Stream stream = nullptr);

}  // namespace cloudsieve::v1
