#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.hpp"
#include "core/raster.hpp"
#include "formats/output_file.hpp"

namespace cloudsieve {

bool names_geotiff(const std::filesystem::path& path);
/// Throws unless a GeoTIFF can be made there.
void check_geotiff_path(const std::filesystem::path& path, bool force);

/// One band of float32, north up, in deflated tiles, with NaN for no data. The same raster gives the same bytes.
/// Returns a warning if the file cannot state its coordinate system.
std::vector<std::string> write_geotiff(const RasterGrid& raster, OutputFile& file, const Progress& progress = {});

}  // namespace cloudsieve
