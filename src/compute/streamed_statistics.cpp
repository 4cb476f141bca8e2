#include "compute/streamed_statistics.hpp"

#include <mutex>
#include <numeric>

#include "compute/moments.hpp"

namespace cloudsieve {
namespace {

template <class Function>
void for_each_key(const Column& column, KeyRange among, Function function) {
  const auto as = [&]<class Bits>(Bits) {
    const KeyCodec<Key> codec(column.field.encoding.type);
    for (const Bits bits : column.stored<Bits>()) {
      if (const Key key = codec.key(bits); among.holds(key)) function(key);
    }
  };
  switch (size_of(column.field.encoding.type)) {
    case 1: return as(std::uint8_t{});
    case 2: return as(std::uint16_t{});
    case 4: return as(std::uint32_t{});
    default: return as(std::uint64_t{});
  }
}

}  // namespace

Measured measure_scanned(const Scan& scan, std::size_t column, const Encoding& encoding) {
  std::mutex mutex;
  std::uint64_t count = 0;
  KeyRange extent;
  scan([&](Piece piece) {
    std::uint64_t own_count = 0;
    KeyRange own;
    for_each_key(piece[column], finite_keys(encoding.type), [&](Key key) {
      own = own.joined({key, key});
      ++own_count;
    });
    const std::scoped_lock lock(mutex);
    extent = extent.joined(own);
    count += own_count;
  });
  if (count == 0) return {};

  // The squares of more than 2^34 values could pass 128 bits.
  const int dropped = std::max(static_cast<int>(std::bit_width(count)) - 33, 0) / 2;
  const Quantiser quantiser(encoding.type, extent);
  Moments moments;
  scan([&](Piece piece) {
    Moments own;
    for_each_key(piece[column], extent, [&](Key key) { own.add(quantiser.units(key) >> dropped); });
    const std::scoped_lock lock(mutex);
    moments = moments + own;
  });
  return {count,
          spread_from(encoding, extent, std::ldexp(moments.mean(), dropped), std::ldexp(moments.deviation(), dropped))};
}

std::optional<Key> percentile_of_scanned(const Scan& scan, std::size_t column, ScalarType type, KeyRange among,
                                         double percent) {
  const int key_bits = 8 * static_cast<int>(size_of(type));
  const int digit_bits = std::min(key_bits, 16);
  std::mutex mutex;
  Key found = 0;
  std::uint64_t rank = 0;
  for (int shift = key_bits - digit_bits; shift >= 0; shift -= digit_bits) {
    std::vector<std::uint64_t> counts(std::size_t{1} << digit_bits);
    scan([&](Piece piece) {
      std::vector<std::uint32_t> own(counts.size());
      for_each_key(piece[column], among, [&](Key key) { ++own[key >> shift & (own.size() - 1)]; });
      const std::scoped_lock lock(mutex);
      std::ranges::transform(counts, own, counts.begin(), std::plus<>{});
    });
    const std::uint64_t total = std::reduce(counts.begin(), counts.end());
    if (total == 0) return std::nullopt;
    if (shift == key_bits - digit_bits) rank = nearest_rank(percent, total);
    Key digit = 0;
    while (rank >= counts[digit]) rank -= counts[digit++];
    found |= digit << shift;
    among = among.common({found, found | ((Key{1} << shift) - 1)});
  }
  return found;
}

}  // namespace cloudsieve
