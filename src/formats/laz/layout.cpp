#include "formats/laz/layout.hpp"

#include <algorithm>

#include "formats/bytes.hpp"

namespace cloudsieve::formats::laz {

Layout::Layout(const Format& format) : format_(format) {
  using enum Content;
  if (!format.layered) {
    streams_ = {{whole_points, 0, format.record_size}};
    return;
  }
  streams_ = {{returns_and_xy, 0, 8}, {z, 8, 4},          {classification, 16, 1}, {flags, 15, 1}, {intensity, 12, 2},
              {scan_angle, 18, 2},    {user_data, 17, 1}, {point_source, 20, 2},   {time, 22, 8}};
  if (format.colour) streams_.push_back({colour, 30, 6});
  if (format.infrared) streams_.push_back({infrared, 36, 2});
  for (std::uint32_t at = format.record_size - format.extra_bytes; at < format.record_size; ++at) {
    streams_.push_back({extra_byte, at, 1});
  }
}

void Layout::decode_only(const std::vector<bool>& wanted) {
  for (Stream& stream : std::span(streams_).subspan(1)) {
    const auto field = wanted.begin() + stream.field_at;
    stream.skipped = std::count(field, field + stream.field_size, true) == 0;
  }
}

std::size_t Layout::head_size() const { return format_.record_size + (format_.layered ? 4 + 4 * streams_.size() : 0); }

bool Layout::may_hold(std::string_view head, std::uint32_t points) const {
  return !format_.layered || points == load<std::uint32_t>(&head[format_.record_size]);
}

bool Layout::open(std::string_view head, std::size_t bytes, char* copy, std::span<Cursor> cursors) const {
  std::size_t start = head_size();
  if (start > bytes) return false;
  for (std::size_t i = 0; i < streams_.size(); ++i) {
    const std::size_t left = bytes - start;
    const std::size_t size = format_.layered ? load<std::uint32_t>(&head[format_.record_size + 4 + 4 * i]) : left;
    if (size > left) return false;
    cursors[i] = {copy + start, streams_[i].skipped ? 0 : size};
    start += size;
  }
  return true;
}

std::optional<std::size_t> Layout::bytes_taken(std::string_view head, std::uint32_t points,
                                               std::span<const Cursor> cursors) const {
  // LAZ has no checksum, but a damaged layer almost never ends on the right byte.
  const bool whole = format_.layered && may_hold(head, points);
  const auto is_damaged = [&](const Cursor& cursor) { return cursor.failed() || (whole && cursor.at != cursor.size); };
  if (std::ranges::any_of(cursors, is_damaged)) return std::nullopt;
  if (!format_.layered) return head_size() + cursors[0].at;
  std::size_t taken = head_size();
  for (std::size_t at = format_.record_size + 4; at < head_size(); at += 4) taken += load<std::uint32_t>(&head[at]);
  return taken;
}

std::string Layout::assemble(std::string_view first_record, std::uint32_t points,
                             std::span<const Cursor> cursors) const {
  const auto size_of = [](const Cursor& cursor) { return cursor.needed ? cursor.at - encoder_lead : 0; };
  std::string chunk(first_record);
  if (format_.layered) {
    append(chunk, points);
    for (const Cursor& cursor : cursors) append<std::uint32_t>(chunk, size_of(cursor));
  }
  for (const Cursor& cursor : cursors) {
    if (cursor.needed) chunk.append(cursor.bytes + encoder_lead, size_of(cursor));
  }
  return chunk;
}

}  // namespace cloudsieve::formats::laz
