#pragma once

#include <cstdint>
#include <string>

#include "formats/write.hpp"

// LAS flags as withheld the points that should take no part in processing, as if they were deleted.
namespace cloudsieve {

/// The field that is not 0 for a withheld point.
inline constexpr const char* withheld_field = "withheld";

/// 0 for a table without the field.
std::uint64_t count_withheld(const Table& table);
/// Those that the field's column flags among the points of `kept`.
std::uint64_t count_withheld(const Column& flags, const Selection& kept);

/// Says how many there are, and how to leave them out.
std::string withheld_warning(const std::string& name, std::uint64_t count);

}  // namespace cloudsieve
