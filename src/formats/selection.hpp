#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "formats/write.hpp"

namespace cloudsieve::formats {

/// Of the points `from` to before `to`. `from` must be a multiple of 8.
std::size_t count_kept(const Selection& kept, std::size_t from, std::size_t to);

/// Makes `rows` the next kept points, from `from` to before `to`: up to `most` of them, which must be 50,000 or more.
/// Returns the `from` of the next call; that of the first is 0.
std::size_t list_rows(const Selection& kept, std::size_t from, std::size_t to, std::size_t most,
                      std::vector<std::uint32_t>& rows);

}  // namespace cloudsieve::formats
