// Files with no header at all: KITTI's four float32 a point, nuScenes's five, and other widths.
#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "formats/conventions.hpp"
#include "formats/kitti/kitti.hpp"
#include "formats/records.hpp"
#include "formats/unnamed_columns.hpp"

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
bool is_plausible(std::string_view sample, std::size_t width, const Triple& position) {
  std::size_t numbers = 0;
  std::size_t absurd = 0;
  for (std::size_t at = 0; at + 4 * width <= sample.size(); at += 4 * width, numbers += 3) {
    for (const std::size_t column : position) {
      const float size = std::abs(load<float>(&sample[at + 4 * column]));
      absurd += std::isfinite(size) && size != 0 && (size < 1e-20F || size > 1e9F) ? 1 : 0;
    }
  }
  return absurd * 20 <= numbers;
}

/// Four, unless the numbers clearly repeat their pattern at another width.
std::size_t likely_width(std::string_view sample) {
  constexpr std::size_t widest = 16;
  std::vector<double> values(std::min<std::size_t>(sample.size() / 4, 4096));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = load<float>(&sample[4 * i]);
  const auto contrast_at = [&](std::size_t width) {
    return contrast(values, width, [=](std::size_t i) { return i % width; });
  };
  std::size_t best = 4;
  double to_beat = contrast_at(best);
  for (std::size_t width = 3; width <= widest; ++width) {
    if (const double found = contrast_at(width); is_clearly_above(found, to_beat)) {
      best = width;
      to_beat = found;
    }
  }
  return best;
}

/// A reader of columns that have no names yet, and the names for them.
std::pair<Reader, Guess> open_columns(const OpenRequest& request) {
  const InputFile& file = request.file;
  const std::string sample = file.read_up_to(0, sampled_bytes);
  if (sample.starts_with("CCB")) throw Error("it is CloudCompare's own format; export it as LAS, PLY or E57");
  Guess guess{request.columns};
  std::size_t width = guess.names.size();
  if (width == 0) {
    guess.names = {"x", "y", "z", "intensity"};
    const bool named_sweep = request.lower_case_name.ends_with(".pcd.bin");
    if (named_sweep || (file.size() % 20 == 0 && has_rings(sample))) guess.names.emplace_back("ring");
    width = guess.names.size() == 5 ? 5 : likely_width(sample);
    if (width != 4 && !named_sweep) {
      guess.doubt = guess.names.size() == 5
                        ? "it seems to have five numbers a point, as from nuScenes"
                        : fmt::format("it seems to have {} numbers a point, and not KITTI's 4", width);
    }
  }
  RecordLayout layout;
  for (std::size_t i = 0; i < width; ++i) layout.add({"", {ScalarType::float32}});
  if (file.size() % layout.size != 0) {
    throw Error(
        "its {} bytes are not a whole number of points of {} float32; it is truncated, or --columns must name its "
        "fields",
        with_commas(file.size()), width);
  }
  Reader reader;
  read_records_from(reader, file, 0, file.size() / layout.size, layout);
  if (width != guess.names.size()) guess.names = guess_names(sample_of(reader)).names;
  if (const auto position = find_position(guess.names); position && !is_plausible(sample, width, *position))
    throw Error("read as {} float32 a point, its numbers are no positions", width);
  return {reader, guess};
}

}  // namespace

Reader open_kitti(const OpenRequest& request) {
  auto [reader, guess] = open_columns(request);
  if (!guess.doubt.empty()) reader.warnings.push_back(guess.warning());
  name_columns(reader, guess.names);
  return reader;
}

std::optional<FirstRows> first_kitti_rows(const OpenRequest& request) {
  const auto [reader, guess] = open_columns(request);
  return FirstRows{first_cells(reader, FirstRows::most), guess.names, guess.doubt};
}

}  // namespace cloudsieve::formats
