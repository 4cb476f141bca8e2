#include "formats/ros/messages.hpp"

#include <cmath>

#include "formats/conventions.hpp"
#include "formats/limits.hpp"
#include "formats/records.hpp"
#include "formats/ros/cursor.hpp"

namespace cloudsieve::formats::ros {
namespace {

Cursor cursor_on(const Message& message) {
  if (!message.is_cdr) return Cursor(message.bytes);
  Cursor start(message.bytes, 1, /*big_endian=*/true);
  // 0 and 1 are CDR, and 6 and 7 its second version, which aligns to 4 at most. The odd ones are little-endian.
  const auto kind = start.number<std::uint16_t>();
  if (kind > 1 && kind != 6 && kind != 7) throw Error("its encapsulation is {}, which is not plain CDR", kind);
  start.take(2);
  return Cursor(start.take(start.left()), kind > 1 ? 4 : 8, kind % 2 == 0);
}

Header header_in(Cursor& cursor, bool is_cdr) {
  if (!is_cdr) cursor.take(4);  // The sequence number.
  const Nanoseconds seconds = is_cdr ? Nanoseconds{cursor.number<std::int32_t>()} : cursor.number<std::uint32_t>();
  const Nanoseconds stamp = seconds * one_second + cursor.number<std::uint32_t>();
  return {stamp, std::string(without_slashes(cursor.name()))};
}

struct PointField {
  std::string name;
  std::uint64_t offset;
  std::uint8_t datatype;
  std::uint64_t count;
};

ScalarType type_of(const PointField& field) {
  using enum ScalarType;
  // The last is for bool.
  constexpr std::array types{int8, uint8, int16, uint16, int32, uint32, float32, float64, int64, uint64, uint8};
  if (field.datatype < 1 || field.datatype > types.size())
    throw Error("the field {} has the unknown datatype {}", excerpt(field.name), field.datatype);
  return types[field.datatype - 1];
}

RecordLayout layout_of(std::span<const PointField> fields, std::uint64_t point_step, bool big_endian) {
  RecordLayout layout{.size = point_step};
  UniqueNames names;
  const auto add = [&](const std::string& name, ScalarType type, std::size_t offset) {
    check_limits(0, layout.slots.size() + 1);
    layout.slots.push_back({.field = {names.claim(name), {type}}, .offset = offset, .big_endian = big_endian});
  };
  const bool has_channels = std::ranges::count(fields, "red", &PointField::name) != 0;
  for (const PointField& field : fields) {
    if (field.name.empty() || field.name == "_") continue;  // Padding.
    const ScalarType type = type_of(field);
    // Some drivers leave the count 0.
    const std::uint64_t count = std::max<std::uint64_t>(field.count, 1);
    if (field.offset + count * size_of(type) > point_step)
      throw Error("the field {} ends past the point_step of {}", excerpt(field.name), point_step);
    const std::string name = lower_case(field.name);
    if ((name == "rgb" || name == "rgba") && count == 1 && size_of(type) == 4 && !has_channels) {
      for (const auto& [channel, byte] : {std::pair{"red", 2}, {"green", 1}, {"blue", 0}, {"alpha", 3}}) {
        if (byte < 3 || name == "rgba") add(channel, ScalarType::uint8, field.offset + (big_endian ? 3 - byte : byte));
      }
      continue;
    }
    for (std::uint64_t i = 0; i < count; ++i)
      add(count > 1 ? fmt::format("{}_{}", field.name, i) : field.name, type, field.offset + i * size_of(type));
  }
  return layout;
}

struct Grid {
  std::uint64_t height;
  std::uint64_t width;
  std::uint64_t row_step = 0;
};

Table points_of(const RecordLayout& layout, Grid grid, std::string_view data) {
  if (grid.width == 0 || grid.height == 0) return make_table(layout.column_fields(), 0);
  if (layout.slots.empty()) throw Error("its points have no fields");
  if (layout.size > max_record_bytes) {
    throw Error("points of {} bytes are past the limit of {}", with_commas(layout.size), with_commas(max_record_bytes));
  }
  // Fields may overlap, but must not multiply the data.
  if (bytes_per_point(layout.column_fields()) > 4 * layout.size) throw Error("its fields lie on top of each other");
  const std::uint64_t row_bytes = grid.width * layout.size;
  // Drivers that crop or reshape a cloud often leave its row_step as it was.
  if (data.size() % grid.height == 0 && data.size() / grid.height == row_bytes) grid.row_step = row_bytes;
  if (row_bytes > data.size() || (grid.height > 1 && grid.row_step < row_bytes) ||
      (grid.height - 1) * grid.row_step > data.size() - row_bytes) {
    throw Error("{} by {} points, with a point_step of {} and a row_step of {}, do not fit its {} bytes of data",
                grid.width, grid.height, layout.size, grid.row_step, with_commas(data.size()));
  }
  Table table = make_table(layout.column_fields(), grid.width * grid.height);
  if (grid.row_step == row_bytes) grid = {1, table.size};
  for (std::uint64_t row = 0; row < grid.height; ++row)
    unpack(layout, &data[row * grid.row_step], grid.width, table, row * grid.width);
  return table;
}

}  // namespace

PointCloud decode_cloud(const Message& message) {
  Cursor cursor = cursor_on(message);
  Header header = header_in(cursor, message.is_cdr);
  Grid grid{cursor.number<std::uint32_t>(), cursor.number<std::uint32_t>()};
  const auto field_count = cursor.number<std::uint32_t>();
  check_limits(0, field_count);
  std::vector<PointField> fields(field_count);
  for (PointField& field : fields) {
    field = {cursor.name(), cursor.number<std::uint32_t>(), cursor.number<std::uint8_t>(),
             cursor.number<std::uint32_t>()};
  }
  const bool big_endian = cursor.number<std::uint8_t>() != 0;
  std::uint64_t point_step = cursor.number<std::uint32_t>();
  grid.row_step = cursor.number<std::uint32_t>();
  // A node with nothing to say may fill in nothing else either.
  if (grid.width == 0 || grid.height == 0) {
    point_step = max_record_bytes;
    constexpr std::uint8_t float32 = 7;
    if (fields.empty()) fields = {{"x", 0, float32, 1}, {"y", 4, float32, 1}, {"z", 8, float32, 1}};
  }
  return {std::move(header), points_of(layout_of(fields, point_step, big_endian), grid, cursor.counted()), grid.height};
}

std::vector<Transform> decode_transforms(const Message& message) {
  Cursor cursor = cursor_on(message);
  std::vector<Transform> transforms;
  for (auto left = cursor.number<std::uint32_t>(); left > 0; --left) {
    Header header = header_in(cursor, message.is_cdr);
    std::string child(without_slashes(cursor.name()));
    std::array<double, 7> numbers{};
    for (double& number : numbers) number = cursor.number<double>();
    const glm::dvec3 translation(numbers[0], numbers[1], numbers[2]);
    const glm::dquat rotation = glm::dquat::wxyz(numbers[6], numbers[3], numbers[4], numbers[5]);
    const double length = glm::length(rotation);
    if (child == header.frame_id || !std::isnormal(length) || !std::isfinite(glm::length(translation))) continue;
    transforms.push_back({std::move(header), std::move(child), translation, rotation / length});
  }
  return transforms;
}

}  // namespace cloudsieve::formats::ros
