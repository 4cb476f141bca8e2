#include "formats/las/chunk_table.hpp"

#include "formats/bytes.hpp"
#include "formats/laz/integers.hpp"

namespace cloudsieve::formats::las {
namespace {

constexpr std::size_t head_size = 8;  ///< The table's version, which is 0, and the number of chunks.

/// Each number is predicted by that of the chunk before.
class Sizes {
 public:
  [[nodiscard]] laz::Pool pool() { return {memory_.data(), &used_, lines}; }

  template <class Coder>
  ChunkSize code(Coder& coder, bool with_points, ChunkSize chunk) {
    if (with_points) last_.points = integers_.code(coder, 0, last_.points, chunk.points).value;
    last_.bytes = integers_.code(coder, 1, last_.bytes, chunk.bytes).value;
    return last_;
  }

 private:
  using Integers = laz::Integers<32, 2>;
  static constexpr std::uint32_t lines = laz::most_pool_lines(sizeof(Integers));

  Integers integers_{};
  ChunkSize last_;
  std::vector<char> memory_ = std::vector<char>(std::size_t{lines} * laz::Pool::line_bytes);
  std::uint32_t used_ = 0;
};

}  // namespace

std::string encode_chunk_table(std::span<const ChunkSize> chunks, bool with_points) {
  std::string table;
  append<std::uint32_t>(table, 0);
  append<std::uint32_t>(table, chunks.size());
  if (chunks.empty()) return table;
  std::string bytes(laz::most_encoded_bytes(sizeof(ChunkSize), chunks.size()), '\0');
  laz::Cursor cursor{bytes.data(), bytes.size()};
  Sizes sizes;
  laz::Encoder encoder(cursor, sizes.pool());
  encoder.start();
  for (const ChunkSize chunk : chunks) sizes.code(encoder, with_points, chunk);
  encoder.finish();
  encoder.save(cursor);
  return table.append(bytes, laz::encoder_lead, cursor.at - laz::encoder_lead);
}

std::optional<std::vector<ChunkSize>> decode_chunk_table(std::string_view table, bool with_points, std::uint64_t most) {
  if (table.size() < head_size || load<std::uint32_t>(table.data()) != 0) return std::nullopt;
  const auto count = load<std::uint32_t>(&table[4]);
  if (count > most) return std::nullopt;
  std::string bytes(table.substr(head_size));
  laz::Cursor cursor{bytes.data(), bytes.size()};
  Sizes sizes;
  laz::Decoder decoder(cursor, sizes.pool());
  decoder.start();
  std::vector<ChunkSize> chunks;
  while (chunks.size() < count) {
    chunks.push_back(sizes.code(decoder, with_points, {}));
    decoder.save(cursor);
    if (cursor.failed()) return std::nullopt;
  }
  return chunks;
}

}  // namespace cloudsieve::formats::las
