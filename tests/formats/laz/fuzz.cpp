// A libFuzzer target for the LAZ codec; `tests/formats/fuzz SECONDS chunk` runs it. The first bytes choose a format and
// a number of points. The rest is decoded as a chunk; it is also encoded as records, which must decode to themselves.
#include <cstdlib>

#include "formats/laz/chunk.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cloudsieve::formats::laz;
  if (size < 2) return 0;
  const auto bit = [&](int number) { return (data[0] >> number & 1) != 0; };
  Format format{.extra_bytes = data[0] / 64U, .layered = bit(0), .time = bit(0) || bit(1), .colour = bit(2)};
  format.infrared = format.layered && format.colour && bit(3);
  format.version_4 = bit(4);
  format.record_size =
      (format.layered ? 22 : 20) + 8 * format.time + 6 * format.colour + 2 * format.infrared + format.extra_bytes;
  const Layout layout(format);
  const std::string_view bytes(reinterpret_cast<const char*>(data + 2), size - 2);

  std::string decoded;
  const auto take = [&](const char* records, std::size_t count) {
    decoded.append(records, count * format.record_size);
  };
  const std::uint32_t points = bytes.size() / format.record_size;
  if (points != 0) {
    const std::string_view records = bytes.substr(0, points * format.record_size);
    std::string chunk = encode_chunk(layout, records);
    if (decode_chunk(layout, chunk, points, take) != chunk.size() || decoded != records) std::abort();
    // Damage inside a chunk whose layers have the right sizes, which chance seldom finds.
    chunk[chunk.size() * data[1] / 256] ^= 0x55;
    decode_chunk(layout, chunk, 2 * points, take);
  }
  if (decode_chunk(layout, bytes, data[1] * 5, take) > bytes.size()) std::abort();
  return 0;
}
