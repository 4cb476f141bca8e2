#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "formats/conventions.hpp"
#include "formats/pcd/details.hpp"
#include "formats/pcd/pcd.hpp"
#include "formats/pcd/viewpoint.hpp"
#include "formats/writer.hpp"

namespace cloudsieve::formats {
namespace pcd {
namespace {

/// The header's four lines about the fields.
struct FieldLines {
  std::string names = "FIELDS", sizes = "SIZE", types = "TYPE", counts = "COUNT";

  void add(std::string_view name, ScalarType type, std::size_t count) {
    names += fmt::format(" {}", name);
    sizes += fmt::format(" {}", size_of(type));
    types += is_float(type) ? " F" : is_signed_integer(type) ? " I" : " U";
    counts += fmt::format(" {}", count);
  }
};

/// How many of `transfers` are the array that the first one starts, and its name.
std::pair<std::size_t, std::string> array_at(std::span<const Transfer> transfers, const Details& details) {
  const Field& first = transfers[0].slot.field;
  const auto array = first.name.ends_with("_0") ? details.arrays.find(first.name.substr(0, first.name.size() - 2))
                                                : details.arrays.end();
  if (array == details.arrays.end() || array->second > transfers.size()) return {1, first.name};
  for (std::size_t i = 0; i < array->second; ++i) {
    if (transfers[i].slot.field != Field{fmt::format("{}_{}", array->first, i), first.encoding}) return {1, first.name};
  }
  return {array->second, array->first};
}

/// The transfer of each byte of a packed colour, or nothing if the channels are not all bytes.
std::optional<std::array<Transfer*, 4>> colour_bytes(std::vector<Transfer>& transfers) {
  constexpr std::array names{"blue", "green", "red", "alpha"};
  std::array<Transfer*, 4> bytes{};
  for (Transfer& transfer : transfers) {
    for (std::size_t i = 0; i < 4; ++i) {
      if (transfer.slot.field == Field{names[i], {ScalarType::uint8}}) bytes[i] = &transfer;
    }
  }
  if (std::count(bytes.begin(), bytes.begin() + 3, nullptr) != 0) return std::nullopt;
  return bytes;
}

/// Places the slots and says what they are. Sets `colour_offset` where there is a packed colour.
FieldLines lay_out(RecordFormat& format, const Details& details, std::optional<std::size_t>& colour_offset) {
  std::array<Transfer*, 4> bytes{};
  if (details.colour) bytes = *colour_bytes(format.transfers);
  if (details.colour && details.colour->last_byte) bytes[3] = nullptr;
  FieldLines lines;
  for (std::span<Transfer> rest = format.transfers; !rest.empty();) {
    if (const auto byte = std::ranges::find(bytes, rest.data()); byte != bytes.end()) {
      if (!colour_offset) {
        colour_offset = std::exchange(format.size, format.size + 4);
        lines.add(details.colour->name, details.colour->type, 1);
      }
      rest[0].slot.offset = *colour_offset + (byte - bytes.begin());
      rest = rest.subspan(1);
      continue;
    }
    const auto [count, name] = array_at(rest, details);
    const ScalarType type = rest[0].slot.field.encoding.type;
    lines.add(name, type, count);
    for (Transfer& transfer : rest.first(count))
      transfer.slot.offset = std::exchange(format.size, format.size + size_of(type));
    rest = rest.subspan(count);
  }
  return lines;
}

void blank_position(char* record, std::span<const Slot> position) {
  for (const Slot& slot : position) {
    if (slot.field.encoding.type == ScalarType::float32) {
      store<float>(record + slot.offset, NAN);
    } else {
      store<double>(record + slot.offset, NAN);
    }
  }
}

}  // namespace
}  // namespace pcd

std::unique_ptr<Writer> pcd_writer(const WriteRequest& request) {
  using namespace pcd;
  const Origin& origin = origin_of(request.table);
  const bool from_pcd = request.is_rewrite();
  Details details = from_pcd ? std::any_cast<Details>(origin.details) : Details{};
  RecordFormat format{plain_transfers(request)};
  if (from_pcd) {
    details.viewpoint = moved_viewpoint(details.viewpoint, request.table.moved, request.warnings);
  } else {
    use_byte_colour(request, format.transfers);
    rename_normals(format.transfers, {"normal_x", "normal_y", "normal_z"});
    details.colour.emplace();
    details.height = origin.merged ? 1 : std::max<std::size_t>(origin.rows, 1);
    details.width = request.table.size / details.height;
  }
  if (!colour_bytes(format.transfers)) details.colour.reset();
  const auto reserved = [&](const std::string& name) {
    return name == "_" || ((!from_pcd || details.colour) && (lower_case(name) == "rgb" || lower_case(name) == "rgba"));
  };
  make_header_words(request, format.transfers, reserved);
  for (Transfer& transfer : format.transfers) {
    ScalarType& type = transfer.slot.field.encoding.type;
    if (transfer.column < 3 && !is_float(type) && (request.options.keep_organized || !from_pcd))
      type = ScalarType::float64;
  }
  std::optional<std::size_t> colour_offset;
  const FieldLines lines = lay_out(format, details, colour_offset);

  std::vector<Slot> position;
  for (const Transfer& transfer : format.transfers) {
    if (transfer.column < 3) position.push_back(transfer.slot);
  }
  if ((!from_pcd || origin.float32_reach) && position[0].field.encoding.type == ScalarType::float64) {
    request.warnings.emplace_back(
        "the positions are float64, to keep their digits; Open3D reads those from PCD only with open3d.t.io, and from "
        "PLY always; --float32 rounds them");
  }
  const std::uint8_t last_byte = details.colour ? details.colour->last_byte.value_or(0) : 0;
  const Selection* kept = request.options.keep_organized ? &request.kept : nullptr;
  format.amend = [=, size = format.size](Rows rows, char* record) {
    for (const std::uint32_t row : rows) {
      if (last_byte != 0) store(record + *colour_offset + 3, last_byte);
      if (kept != nullptr && !is_kept(*kept, row)) blank_position(record, position);
      record += size;
    }
  };

  const bool has_grid = details.height > 1 && details.width * details.height == request.table.size;
  if (request.options.keep_organized && !has_grid)
    request.warnings.emplace_back("the input has no grid, so its points were written as one row");
  const std::uint64_t height = request.options.keep_organized && has_grid ? details.height : 1;
  format.header = [=](std::uint64_t count) {
    return fmt::format(
        "# .PCD v0.7 - Point Cloud Data file format{}{}\nVERSION 0.7\n{}\n{}\n{}\n{}\nWIDTH {}\nHEIGHT {}\nVIEWPOINT "
        "{}\nPOINTS {}\nDATA binary\n",
        count_padding(count / height), count_padding(count), lines.names, lines.sizes, lines.types, lines.counts,
        count / height, height, details.viewpoint, count);
  };
  return record_writer(request, std::move(format));
}

}  // namespace cloudsieve::formats
