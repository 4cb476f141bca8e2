#include "memory/arena.hpp"

#include <algorithm>
#include <bit>

namespace cloudsieve {
namespace {

constexpr std::size_t large_bytes = std::size_t{1} << 20;

}  // namespace

std::byte* Arena::take(std::size_t bytes) {
  // Few distinct sizes, so that a piece fits again; a piece is never lent for less than half its size.
  bytes = bytes < large_bytes ? std::bit_ceil(std::max<std::size_t>(bytes, 256)) : bytes;
  Piece* best = nullptr;
  for (Piece& piece : pieces_) {
    const bool fits = !piece.in_use && piece.bytes >= bytes && piece.bytes / 2 <= bytes;
    if (fits && (best == nullptr || piece.bytes < best->bytes)) best = &piece;
  }
  if (best == nullptr) {
    if (bytes >= large_bytes) trim();
    try {
      best = &pieces_.emplace_back(Piece{allocate_(bytes), bytes, false});
    } catch (const std::exception&) {
      // So that work which has been done once can be done again on less, without new memory.
      const auto is_spare = [&](const Piece& piece) { return !piece.in_use && piece.bytes >= bytes; };
      const auto spare = std::ranges::find_if(pieces_, is_spare);
      if (spare == pieces_.end()) throw;
      best = &*spare;
    }
  }
  best->in_use = true;
  return best->memory.get();
}

void Arena::give_back(const void* memory) noexcept {
  for (Piece& piece : pieces_) {
    if (piece.memory.get() == memory) piece.in_use = false;
  }
}

void Arena::trim() {
  std::erase_if(pieces_, [](const Piece& piece) { return !piece.in_use && piece.bytes >= large_bytes; });
}

}  // namespace cloudsieve
