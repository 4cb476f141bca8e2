#include "formats/box_cache.hpp"

#include <cmath>
#include <cstdlib>

#include "core/address.hpp"
#include "formats/bytes.hpp"
#include "formats/input_file.hpp"
#include "formats/output_file.hpp"

namespace cloudsieve::formats {
namespace {

namespace fs = std::filesystem;

fs::path place_for(const fs::path& file) {
  const char* chosen = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (is_address(file.native()) || (chosen == nullptr && home == nullptr)) throw Error("there is no cache for it");
  const fs::path cache =
      chosen != nullptr && *chosen != 0 ? fs::path(chosen) : fs::path(home != nullptr ? home : "") / ".cache";
  return cache / "cloudsieve/boxes" / fmt::format("{:016x}", hash_value(file));
}

/// The boxes follow it, with NaN for those that are not known.
std::string heading(const fs::path& file, fs::file_time_type written, std::span<const IndexedRun> runs) {
  return fmt::format("cloudsieve boxes 1\n{}\n{} {} {} {}\n", file.native(), written.time_since_epoch().count(),
                     InputFile(file).size(), runs.size(), runs.back().first);
}

}  // namespace

void recall_boxes(const fs::path& file, fs::file_time_type written, std::span<IndexedRun> runs) try {
  const InputFile cached(place_for(file));
  const std::string start = heading(file, written, runs);
  const std::string bytes = cached.read(0, start.size() + runs.size() * sizeof(Bounds));
  for (std::size_t i = 0; i < runs.size() && bytes.starts_with(start); ++i) {
    const auto box = load<Bounds>(&bytes[start.size() + i * sizeof(Bounds)]);
    if (std::isnan(box.min[0])) continue;
    runs[i].box = box;
    runs[i].is_box_sure = true;
  }
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is only a cache.
}

void remember_boxes(const fs::path& file, fs::file_time_type written, std::span<const IndexedRun> runs) try {
  const fs::path place = place_for(file);
  std::string bytes = heading(file, written, runs);
  for (const IndexedRun& run : runs) append(bytes, run.is_box_sure ? run.box : Bounds{{NAN, NAN, NAN}, {}});
  make_folder(place.parent_path());
  OutputFile output(place, /*force=*/true);
  output.write(bytes);
  output.commit();
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): likewise.
}

}  // namespace cloudsieve::formats
