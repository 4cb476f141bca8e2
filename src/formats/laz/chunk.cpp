#include "formats/laz/chunk.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "formats/laz/run.hpp"

namespace cloudsieve::formats::laz {
namespace {

/// A batch of one chunk, in the host's memory.
class LoneChunk {
 public:
  static constexpr std::uint32_t run_points = 1024;

  LoneChunk(const Layout& layout, std::uint32_t points)
      : cursors(layout.streams().size()),
        format_(layout.format()),
        needs_(core_codec().needs(layout)),
        points_(points),
        states_(needs_.state_size),
        pool_(std::make_unique_for_overwrite<char[]>(std::size_t{needs_.pool_lines} * Pool::line_bytes)),
        cues_(run_points) {}

  void code_run(Direction direction, std::uint32_t first, char* records, const char* first_record) {
    const Batch batch{format_,           run_points,        static_cast<std::uint32_t>(cursors.size()),
                      needs_.state_size, needs_.pool_lines, needs_.streams.data(),
                      &points_,          &first_record,     cursors.data(),
                      states_.data(),    pool_.get(),       &pool_used_,
                      &records,          cues_.data()};
    core_codec().code_runs(direction, batch, needs_, 1, first, nullptr);
  }

  std::vector<Cursor> cursors;

 private:
  Format format_;
  Needs needs_;
  std::uint32_t points_;
  std::vector<char> states_;
  std::unique_ptr<char[]> pool_;
  std::uint32_t pool_used_ = 0;
  std::vector<Cue> cues_;
};

}  // namespace

// The casts are sound because a decoder does not write its bytes, nor an encoder its records.

std::optional<std::size_t> decode_chunk(const Layout& layout, std::string_view chunk, std::uint32_t points,
                                        const std::function<void(const char*, std::size_t)>& take) {
  LoneChunk lone(layout, points);
  if (!layout.open(chunk, chunk.size(), const_cast<char*>(chunk.data()), lone.cursors)) return std::nullopt;
  std::string records(std::size_t{std::min(points, LoneChunk::run_points)} * layout.format().record_size, '\0');
  for (std::uint64_t first = 0; first < points; first += LoneChunk::run_points) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the cursors know where the streams end.
    lone.code_run(Direction::decode, first, records.data(), chunk.data());
    if (std::ranges::any_of(lone.cursors, &Cursor::failed)) return std::nullopt;
    take(records.data(), std::min<std::size_t>(LoneChunk::run_points, points - first));
  }
  return layout.bytes_taken(chunk, points, lone.cursors);
}

std::string encode_chunk(const Layout& layout, std::string_view records) {
  const std::size_t record_size = layout.format().record_size;
  const std::uint32_t points = records.size() / record_size;
  const auto room_for = [&](std::size_t field_size) { return most_encoded_bytes(field_size, points); };
  const auto bytes = std::make_unique_for_overwrite<char[]>(room_for(record_size));
  LoneChunk lone(layout, points);
  for (std::size_t i = 0; const Stream& stream : layout.streams()) {
    lone.cursors[i++] = {bytes.get() + room_for(stream.field_at), room_for(stream.field_size)};
  }
  for (std::size_t first = 0; first < points; first += LoneChunk::run_points) {
    lone.code_run(Direction::encode, first, const_cast<char*>(&records[first * record_size]), nullptr);
  }
  return layout.assemble(records.substr(0, record_size), points, lone.cursors);
}

}  // namespace cloudsieve::formats::laz
