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

/// Data types 1 to 10 of an Extra Bytes entry. 11 to 30 are pairs and triples of these, and 0 is plain bytes.
constexpr std::array extra_types{uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64};

/// Places in an Extra Bytes entry, and bits of its options.
constexpr std::size_t type_at = 2, options_at = 3, name_at = 4, scale_at = 112, offset_at = 136;
constexpr std::uint8_t has_scale = 8, has_offset = 16;

/// One byte that fields share, from its lowest bit up.
void add_bits(RecordLayout& layout, std::initializer_list<std::pair<const char*, std::uint8_t>> fields) {
  std::uint8_t shift = 0;
  for (const auto& [name, bits] : fields) {
    layout.slots.push_back({{name, {uint8}}, layout.size, bits, shift});
    shift += bits;
  }
  ++layout.size;
}

/// The fields of one entry; nothing for a type that the specification does not define.
std::optional<std::vector<Field>> declared_fields(std::string_view entry) {
  const auto type = load<std::uint8_t>(&entry[type_at]);
  const auto options = load<std::uint8_t>(&entry[options_at]);
  if (type > 3 * extra_types.size()) return std::nullopt;
  std::string name(padded_text(entry.substr(name_at, longest_extra_name)));
  if (name.empty()) name = "extra";
  std::vector<Field> fields(type == 0 ? options : (type - 1) / extra_types.size() + 1);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i] = {fields.size() == 1 ? name : fmt::format("{}_{}", name, i), {uint8}};
    if (type == 0) continue;
    Encoding& encoding = fields[i].encoding;
    encoding.type = extra_types[(type - 1) % extra_types.size()];
    const auto scale = load<double>(&entry[scale_at + 8 * i]);
    const auto offset = load<double>(&entry[offset_at + 8 * i]);
    if ((options & has_scale) != 0 && std::isnormal(scale)) encoding.scale = scale;
    if ((options & has_offset) != 0 && std::isfinite(offset)) encoding.offset = offset;
  }
  return fields;
}

}  // namespace

PointFormat PointFormat::numbered(int number) {
  if (number >= std::ssize(point_formats)) throw Error("point format {} is not one of LAS's 0 to 10", number);
  return point_formats[number];
}

int PointFormat::number() const {
  const auto suffices = [&](const PointFormat& format) {
    return format.extended >= extended && format.time >= time && format.colour >= colour && format.nir >= nir &&
           format.wave >= wave;
  };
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

std::vector<ExtraBytes> extra_bytes(const Header& header, std::vector<std::string>& warnings) {
  RecordLayout layout = standard_layout(header);
  const std::size_t record_size = header.get(at::record_size);
  if (record_size < layout.size) {
    throw Error("the header is corrupt: point format {} needs {} bytes a point, not {}", header.point_format(),
                layout.size, record_size);
  }
  UniqueNames names;
  for (const Slot& slot : layout.slots) names.claim(slot.field.name);

  std::string entries;
  for (const Vlr* record : header.find(extra_bytes_record)) {
    entries += record->data.substr(0, record->data.size() / descriptor_size * descriptor_size);
  }
  std::vector<ExtraBytes> extras;
  for (std::size_t start = 0; start < entries.size(); start += descriptor_size) {
    ExtraBytes extra{entries.substr(start, descriptor_size)};
    const auto fields = declared_fields(extra.descriptor);
    if (fields && fields->empty()) continue;
    if (!fields || layout.size + fields->size() * size_of(fields->front().encoding.type) > record_size) {
      warnings.push_back(fmt::format("the extra field {} and any after it {}, and were left out",
                                     excerpt(padded_text(extra.descriptor.substr(name_at, longest_extra_name))),
                                     fields ? "are declared but not in the points" : "have an unknown type"));
      break;
    }
    for (const Field& field : *fields) extra.slots.push_back(layout.add({names.claim(field.name), field.encoding}));
    extras.push_back(std::move(extra));
  }
  for (std::size_t i = 0; layout.size < record_size; ++i) {
    extras.push_back({"", {layout.add({names.claim(fmt::format("extra_{}", i)), {uint8}})}});
  }
  return extras;
}

std::string describe(const Field& field) {
  std::string entry(descriptor_size, '\0');
  entry[type_at] = static_cast<char>(std::ranges::find(extra_types, field.encoding.type) - extra_types.begin() + 1);
  store_padded(&entry[name_at], longest_extra_name, field.name);
  if (field.encoding.is_scaled()) {
    entry[options_at] = has_scale | has_offset;
    store(&entry[scale_at], field.encoding.scale);
    store(&entry[offset_at], field.encoding.offset);
  }
  return entry;
}

}  // namespace cloudsieve::formats::las
