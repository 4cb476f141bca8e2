// Files with no header at all: KITTI's four float32 a point, and nuScenes's five.
#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "formats/kitti/kitti.hpp"
#include "formats/records.hpp"

namespace cloudsieve::formats {
namespace {

constexpr std::size_t sampled_bytes = 20 * 4096;

/// Whether every fifth number is a laser's index, and not always the same one.
bool has_rings(std::string_view sample) {
  float greatest = 0;
  for (std::size_t at = 16; at + 4 <= sample.size(); at += 20) {
    const auto ring = load<float>(&sample[at]);
    if (ring != std::rint(ring) || ring < 0 || ring > 255) return false;
    greatest = std::max(greatest, ring);
  }
  return greatest > 0 && sample.size() >= 20 * 64;
}

/// Other data, read as float32, is full of numbers too large or too small for a position.
bool is_plausible(std::string_view sample, const RecordLayout& layout) {
  std::size_t numbers = 0;
  std::size_t absurd = 0;
  for (std::size_t at = 0; at + layout.size <= sample.size(); at += layout.size) {
    for (std::size_t i = 0; i < std::min<std::size_t>(3, layout.slots.size()); ++i, ++numbers) {
      const float size = std::abs(load<float>(&sample[at + layout.slots[i].offset]));
      absurd += std::isfinite(size) && size != 0 && (size < 1e-20F || size > 1e9F) ? 1 : 0;
    }
  }
  return absurd * 20 <= numbers;
}

}  // namespace

Reader open_kitti(const OpenRequest& request) {
  const InputFile& file = request.file;
  const std::string sample = file.read_up_to(0, sampled_bytes);
  if (sample.starts_with("CCB")) throw Error("it is CloudCompare's own format; export it as LAS, PLY or E57");
  Reader reader;
  std::vector<std::string> names = request.columns;
  if (names.empty()) {
    names = {"x", "y", "z", "intensity"};
    if (request.lower_case_name.ends_with(".pcd.bin")) {
      names.emplace_back("ring");
    } else if (file.size() % 20 == 0 && has_rings(sample)) {
      names.emplace_back("ring");
      reader.warnings.emplace_back(
          "it was read with five numbers a point, as from nuScenes; --columns can say otherwise");
    }
  }
  RecordLayout layout;
  for (const std::string& name : names) {
    layout.add({name, {ScalarType::float32}});
    if (name == "_") layout.slots.pop_back();
  }
  if (file.size() % layout.size != 0) {
    throw Error(
        "its {} bytes are not a whole number of points of {} float32; it is truncated, or --columns must name its "
        "fields",
        with_commas(file.size()), names.size());
  }
  if (!is_plausible(sample, layout))
    throw Error("read as {} float32 a point, its numbers are no positions", names.size());
  read_records_from(reader, file, 0, file.size() / layout.size, layout);
  return reader;
}

}  // namespace cloudsieve::formats
