#include "formats/las/global_encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "formats/conventions.hpp"
#include "formats/las/fields.hpp"

namespace cloudsieve::formats::las {
namespace {

constexpr std::uint16_t standard_time_bit = 0x01, internal_waves_bit = 0x02, external_waves_bit = 0x04;
constexpr std::uint16_t time_offset_bit = 0x40;
constexpr double time_offset_unit = 1e6;  // Seconds.

bool has(const Header& header, std::uint16_t bit) { return (header.get(at::global_encoding) & bit) != 0; }

void set(Header& header, std::uint16_t bits, bool on) {
  header.set(at::global_encoding, (header.get(at::global_encoding) & ~bits) | (on ? bits : 0));
}

}  // namespace

std::optional<GpsClock> clock_of(const Header& header) {
  if (!PointFormat::numbered(header.point_format()).time) return std::nullopt;
  if (!has(header, standard_time_bit)) return GpsClock::week();
  if (header.minor_version() < 5 || !has(header, time_offset_bit)) return GpsClock::adjusted();
  return GpsClock{.offset = header.get(at::time_offset) * time_offset_unit};
}

void set_clock(Header& header, const GpsClock& clock) {
  if (clock_of(header) == clock) return;
  // Before LAS 1.2 the bits were reserved, and nothing else differs.
  if (header.minor_version() < 2) header.set(at::version_minor, 2);
  set(header, standard_time_bit, !clock.is_of_week);
  if (header.minor_version() < 5) return;
  const bool is_offset = !clock.is_of_week && clock != GpsClock::adjusted();
  set(header, time_offset_bit, is_offset);
  header.set(at::time_offset, is_offset ? static_cast<std::uint16_t>(clock.offset / time_offset_unit) : 0);
}

void suit_to_copc(const WriteRequest& request, Header& header) {
  const std::optional<GpsClock>& clock = origin_of(request.table).clock;
  if (clock && !clock->is_of_week && clock != GpsClock::adjusted())
    throw Error("COPC is LAS 1.4, which cannot say that GPS times count from {} s; write plain LAZ", clock->offset);
  if (PointFormat::numbered(header.point_format()).wave)
    request.warnings.emplace_back("COPC holds no waveforms, though the fields that refer to them are kept");
  std::erase_if(header.evlrs,
                [&](const Vlr& record) { return header.minor_version() == 3 || record.is(waveform_record); });
  set(header, internal_waves_bit | external_waves_bit | time_offset_bit, false);
  header.block.resize(block_size(header.minor_version()));
  header.block.resize(block_size(4));
  header.set(at::version_minor, 4);
  header.gap.clear();
}

void settle_waveforms(const WriteRequest& request, Header& header) {
  // LAS 1.3 has no other extended record, whatever it is called.
  const auto holds_waves = [&](const Vlr& record) { return header.minor_version() == 3 || record.is(waveform_record); };
  const bool has_packets = PointFormat::numbered(header.point_format()).wave;
  const bool packets_left_out = !has_packets && !request.options.fields.empty();
  if (packets_left_out || origin_of(request.table).merged) {
    std::erase_if(header.evlrs, holds_waves);
    set(header, internal_waves_bit | external_waves_bit, false);
    if (has_packets)
      request.warnings.emplace_back("it has no waveforms: the points still refer to those of their own files");
  }
  if (has(header, internal_waves_bit) && std::ranges::none_of(header.evlrs, holds_waves)) {
    set(header, internal_waves_bit, false);
    request.warnings.emplace_back("it has no waveforms: the input claims to hold them, but does not");
  }
  const auto beside = std::filesystem::path(request.path).replace_extension(".wdp");
  if (std::error_code absent; has(header, external_waves_bit) && !exists(beside, absent)) {
    set(header, external_waves_bit, false);
    request.warnings.push_back(fmt::format(
        "it has no waveforms: they are in the input's .wdp file; to keep them, first copy or link that to {}",
        beside.native()));
  }
}

}  // namespace cloudsieve::formats::las
