#include "bench/table.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace cloudsieve {

using Json = nlohmann::ordered_json;

std::string table_of(const Json& result) {
  std::string text;
  text += fmt::format("{} points at {}, mode {} on {}\n\n{:<52}{:>10}{:>10}\n", with_commas(result["points"]),
                      result["size"].get<std::string>(), result["backend"].get<std::string>(),
                      result["device"].get<std::string>(), "", "median ms", "p99 ms");
  for (std::size_t i = 1; result.contains("layers") && i < result["layers"].size(); ++i)
    text.insert(text.find(" at "), fmt::format(" and a layer of {}", with_commas(result["layers"][i])));
  const auto frames = [&](const char* key, const std::string& label) {
    if (!result.contains(key)) return;
    const Json& times = result[key];
    text += fmt::format("{:<52}{:>10.2f}{:>10.2f}\n", fmt::format("{} ({} frames)", label, times["frames"].get<int>()),
                        times["median_ms"].get<double>(), times["p99_ms"].get<double>());
  };
  if (result.contains("preview")) {
    text += fmt::format("{:<52}{:>10.0f}\n",
                        fmt::format("first {} points on screen (once)", with_commas(result["preview"]["points"])),
                        result["preview"]["ms"].get<double>());
  }
  if (result.contains("load")) {
    text += fmt::format("{:<52}{:>10.0f}{:>10.1f} million points/s\n", "all points on screen (once)",
                        result["load"]["ms"].get<double>(), result["load"]["million_points_per_s"].get<double>());
  }
  frames("frame", fmt::format("whole frame, slider on {}", result["slider"].get<std::string>()));
  frames("new_results", "new points, through the steps");
  frames("new_picture", "new points, to a picture");
  frames("baseline", "plain way, drawn by GL_POINTS");
  frames("baseline_splat", "plain way, drawn by splat");
  if (result.contains("raster")) {
    const auto row = [&](const char* key, const std::string& label) {
      text += fmt::format("{:<52}{:>10.1f}\n", label, result["raster"][key].get<double>());
    };
    row("ms", fmt::format("a raster of {} cells (3 runs)", with_commas(result["raster"]["cells"])));
    row("filled_ms", "the same, filled to 10 cells");
    row("geotiff_ms", "writing it as a GeoTIFF");
  }
  if (result.contains("steps_ms")) {
    text +=
        fmt::format("{:<52}{:>10.1f}\n", fmt::format("the steps, which keep {} (3 runs)", with_commas(result["kept"])),
                    result["steps_ms"].get<double>());
    return text;
  }
  const auto work = [&](const char* key, const char* label) {
    text += fmt::format("{:<52}{:>10.3f}{:>10.0f} GB/s\n", label, result[key]["median_ms"].get<double>(),
                        result[key]["gb_per_s"].get<double>());
  };
  text += fmt::format("{:<52}{:>10.3f}\n", "AABB, from the blocks' boxes", result["aabb_by_blocks_ms"].get<double>());
  work("aabb", "AABB, reading every point");
  work("copy", "copy, counting bytes read and written");
  text +=
      fmt::format("\nThe AABB reads at {:.0f}% of the copy's bandwidth, and the whole frame at {:.0f}%.\n",
                  100 * result["aabb_share_of_copy"].get<double>(), 100 * result["frame_share_of_copy"].get<double>());
  if (result.contains("gpu_bytes_per_point")) {
    text += fmt::format("At rest it holds {:.1f} bytes of GPU memory a point, images included.\n",
                        result["gpu_bytes_per_point"].get<double>());
  }
  return text;
}

}  // namespace cloudsieve
