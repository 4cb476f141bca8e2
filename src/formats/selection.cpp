#include "formats/selection.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/parallel.hpp"
#include "formats/bytes.hpp"

namespace cloudsieve::formats {
namespace {

/// Calls `visit` with each 64 points' first and their bits.
template <class Visit>
void each_word(const Selection& kept, std::size_t from, std::size_t to, Visit visit) {
  for (; from + 64 <= to; from += 64) visit(from, load<std::uint64_t>(&kept[from / 8]));
  if (from == to) return;
  std::uint64_t last = 0;
  std::memcpy(&last, &kept[from / 8], (to - from + 7) / 8);
  visit(from, last & ((std::uint64_t{1} << (to - from)) - 1));
}

}  // namespace

std::size_t count_kept(const Selection& kept, std::size_t from, std::size_t to) {
  std::size_t count = 0;
  each_word(kept, from, to, [&](std::size_t, std::uint64_t bits) { count += std::popcount(bits); });
  return count;
}

std::size_t list_rows(const Selection& kept, std::size_t from, std::size_t to, std::size_t most,
                      std::vector<std::uint32_t>& rows) {
  constexpr std::size_t piece = 50'000;
  const auto start = [&](std::size_t index) { return std::min(from + index * piece, to); };
  std::vector<std::size_t> before{0};  // The rows before each piece, and before the end.
  for (std::size_t i = 0; start(i) < to; ++i) {
    const std::size_t count = before.back() + count_kept(kept, start(i), start(i + 1));
    if (count > most) break;
    before.push_back(count);
  }
  rows.resize(before.back());
  parallel_for(before.size() - 1, [&](std::size_t i) {
    std::uint32_t* row = rows.data() + before[i];
    each_word(kept, start(i), start(i + 1), [&](std::size_t first, std::uint64_t bits) {
      for (; bits != 0; bits &= bits - 1) *row++ = first + std::countr_zero(bits);
    });
  });
  return start(before.size() - 1);
}

}  // namespace cloudsieve::formats
