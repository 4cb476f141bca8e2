#include "formats/las/fields.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "formats/conventions.hpp"

namespace cloudsieve::formats::las {
namespace {

using enum ScalarType;

// extended, time, colour, nir, wave
constexpr std::array<PointFormat, 11> point_formats{{{false, false, false, false, false},
                                                     {false, true, false, false, false},
                                                     {false, false, true, false, false},
                                                     {false, true, true, false, false},
                                                     {false, true, false, false, true},
                                                     {false, true, true, false, true},
                                                     {true, true, false, false, false},
                                                     {true, true, true, false, false},
                                                     {true, true, true, true, false},
                                                     {true, true, false, false, true},
                                                     {true, true, true, true, true}}};

/// One byte that fields share, from its lowest bit up.
void add_bits(RecordLayout& layout, std::initializer_list<std::pair<const char*, std::uint8_t>> fields) {
  std::uint8_t shift = 0;
  for (const auto& [name, bits] : fields) {
    layout.slots.push_back({{name, {uint8}}, layout.size, bits, shift});
    shift += bits;
  }
  ++layout.size;
}

}  // namespace

PointFormat PointFormat::numbered(int number) {
  if (number >= std::ssize(point_formats)) throw Error("point format {} is not one of LAS's 0 to 10", number);
  return point_formats[number];
}

bool PointFormat::covers(const PointFormat& other) const {
  return extended >= other.extended && time >= other.time && colour >= other.colour && nir >= other.nir &&
         wave >= other.wave;
}

int PointFormat::number() const {
  const auto suffices = [&](const PointFormat& format) { return format.covers(*this); };
  return static_cast<int>(std::ranges::find_if(point_formats, suffices) - point_formats.begin());
}

RecordLayout standard_layout(const Header& header) {
  const PointFormat format = PointFormat::numbered(header.point_format());
  RecordLayout layout;
  const auto add = [&](ScalarType type, std::initializer_list<const char*> names) {
    for (const char* name : names) layout.add({name, {type}});
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double scale = header.get(at::scale)[axis];
    const double offset = header.get(at::offset)[axis];
    if (!std::isnormal(scale) || !std::isfinite(std::abs(scale) * 0x1p32 + std::abs(offset))) {
      throw Error("the header is corrupt: {} has the scale {} and the offset {}", axis_names[axis], scale, offset);
    }
    layout.add({axis_names[axis], {int32, scale, offset}});
  }
  add(uint16, {"intensity"});
  if (format.extended) {
    add_bits(layout, {{"return_number", 4}, {"number_of_returns", 4}});
    add_bits(layout, {{"synthetic", 1},
                      {"key_point", 1},
                      {"withheld", 1},
                      {"overlap", 1},
                      {"scanner_channel", 2},
                      {"scan_direction_flag", 1},
                      {"edge_of_flight_line", 1}});
    add(uint8, {"classification", "user_data"});
    add(int16, {"scan_angle"});
  } else {
    add_bits(layout,
             {{"return_number", 3}, {"number_of_returns", 3}, {"scan_direction_flag", 1}, {"edge_of_flight_line", 1}});
    add_bits(layout, {{"classification", 5}, {"synthetic", 1}, {"key_point", 1}, {"withheld", 1}});
    add(int8, {"scan_angle_rank"});
    add(uint8, {"user_data"});
  }
  add(uint16, {"point_source_id"});
  if (format.time) add(float64, {"gps_time"});
  if (format.colour) add(uint16, {"red", "green", "blue"});
  if (format.nir) add(uint16, {"nir"});
  if (format.wave) {
    add(uint8, {"wavepacket_index"});
    add(uint64, {"wavepacket_offset"});
    add(uint32, {"wavepacket_size"});
    add(float32, {"return_point_wave_location", "x_t", "y_t", "z_t"});
  }
  return layout;
}

}  // namespace cloudsieve::formats::las
