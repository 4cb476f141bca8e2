#pragma once

#include <optional>

#include "formats/las/header.hpp"
#include "formats/writer.hpp"

// What the header's global encoding says of the points' times and waveforms.
namespace cloudsieve::formats::las {

/// Nothing for a point format without times.
std::optional<GpsClock> clock_of(const Header& header);

/// Only LAS 1.5 can state an offset other than that of adjusted standard time.
void set_clock(Header& header, const GpsClock& clock);

/// Drops the waveforms that the request's points cannot use, and the header's claim to any that the output lacks.
void settle_waveforms(const WriteRequest& request, Header& header);

/// Makes it a header of LAS 1.4 with no waveforms, or throws if the clock would be lost.
void suit_to_copc(const WriteRequest& request, Header& header);

}  // namespace cloudsieve::formats::las
