#include "formats/laz/batch_decoder.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "formats/laz/device_batch.hpp"

namespace cloudsieve::formats::laz {
namespace {

constexpr std::uint64_t run_points = DeviceBatch::run_points;
/// Coprocessor::chunks_per_core counts these. Smaller chunks do not make it any quicker to set up.
constexpr std::uint64_t usual_chunk_points = 50'000;
/// Of what is free. On a card of 8 GB, the rest must do for an encoder.
constexpr double memory_share = 0.6;

std::uint64_t file_bytes(std::span<const Chunk> chunks) {
  return chunks.back().offset + chunks.back().bytes - chunks.front().offset;
}
std::uint64_t points_in(std::span<const Chunk> chunks) {
  return chunks.back().first + chunks.back().points - chunks.front().first;
}
std::uint64_t most_points(std::span<const Chunk> chunks) { return std::ranges::max(chunks, {}, &Chunk::points).points; }

std::uint64_t points_in_run(const Chunk& chunk, std::size_t run) {
  return std::min(run_points, chunk.points - std::min(chunk.points, run * run_points));
}

/// Gives each core a stretch of 0 to `count`, so that they write far apart.
void share_out(std::size_t count, const std::function<void(std::size_t from, std::size_t to)>& work) {
  const std::size_t parts = std::min(count, core_count());
  parallel_for(parts, [&](std::size_t part) { work(count * part / parts, count * (part + 1) / parts); });
}

class TwoBatches final : public BatchDecoder {
 public:
  TwoBatches(const Coprocessor& coprocessor, const Layout& layout, std::vector<Chunk> chunks, Read read)
      : session_(coprocessor, layout, memory_share),
        queue_(coprocessor.open()),
        chunks_(std::move(chunks)),
        read_(std::move(read)) {
    divide();
  }

  /// A batch takes as long as its longest chunk.
  [[nodiscard]] bool pays(const Coprocessor& coprocessor) const {
    std::uint64_t longest = 0;
    for (std::size_t batch = 0; batch < batches(); ++batch) longest += most_points(chunks_of(batch));
    return coprocessor.pays_for(points_in(chunks_) / longest);
  }

  void allocate() {
    for (std::size_t first = 0; first < std::min(slots_.size(), batches()); ++first) {
      std::size_t chunks = 0, points = 0, bytes = 0;
      for (std::size_t batch = first; batch < batches(); batch += slots_.size()) {
        chunks = std::max(chunks, chunks_of(batch).size());
        points = std::max(points, most_points(chunks_of(batch)));
        bytes = std::max(bytes, data_bytes(chunks_of(batch)));
      }
      slots_[first].room.emplace(session_, *queue_, chunks, DeviceBatch::runs_for(points), bytes);
    }
  }

  std::vector<std::size_t> decode(std::size_t from, std::size_t to, const Take& take) override {
    std::vector<std::size_t> left;
    while (from < to) {
      const std::size_t batch = std::ranges::upper_bound(starts_, from) - starts_.begin() - 1;
      const std::size_t start = starts_[batch];
      const std::size_t end = std::min(to, starts_[batch + 1]);
      Slot& slot = started(batch);
      if (batch + 1 < batches()) started(batch + 1);
      share_out(end - from, [&](std::size_t first, std::size_t past) {
        hand_over(slot, from - start + first, from - start + past, take);
      });
      if (slot.ends.empty()) slot.ends = slot.room->finish();
      for (; from < end; ++from) {
        if (!is_sound(slot, from - start)) left.push_back(from);
      }
    }
    return left;
  }

 private:
  struct Slot {
    std::optional<DeviceBatch> room;
    std::optional<std::size_t> batch;
    std::vector<std::string> heads;
    DeviceBatch::Work work;
    std::vector<Cursor> ends;
  };

  [[nodiscard]] std::size_t batches() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t record_size() const { return session_.layout.format().record_size; }
  [[nodiscard]] std::span<const Chunk> chunks_of(std::size_t batch) const {
    return std::span(chunks_).subspan(starts_[batch], starts_[batch + 1] - starts_[batch]);
  }
  [[nodiscard]] std::uint64_t data_bytes(std::span<const Chunk> chunks) const {
    return file_bytes(chunks) + points_in(chunks) * record_size();
  }

  /// Into batches of about one size, each of which fits the device's processors, and its half of the memory.
  void divide() {
    const auto bytes = [&](std::span<const Chunk> chunks) {
      return data_bytes(chunks) + chunks.size() * DeviceBatch::bytes_per_chunk(session_);
    };
    const std::size_t count = chunks_.size();
    const std::size_t at_once = std::max(session_.needs.chunks_at_once, 1U);
    const bool is_one = count <= at_once && bytes(chunks_) <= session_.memory;
    const std::uint64_t room = is_one ? session_.memory : session_.memory / slots_.size();
    const std::size_t least = std::max((count - 1) / at_once, (bytes(chunks_) - 1) / (room + 1)) + 1;
    const std::size_t size = (count - 1) / least + 1;
    for (std::size_t start = 0, end = 1; start < count; start = end++) {
      while (end < count && end - start < size && bytes({&chunks_[start], end + 1 - start}) <= room) ++end;
      starts_.push_back(end);
    }
  }

  Slot& started(std::size_t batch) {
    Slot& slot = slots_[batch % slots_.size()];
    if (slot.batch == batch) return slot;
    slot.batch.reset();
    slot.ends.clear();
    slot.room->stop();
    load(slot, chunks_of(batch));
    place_records(slot, chunks_of(batch));
    slot.room->start(Direction::decode, slot.work);
    slot.batch = batch;
    return slot;
  }

  /// Copies the chunks to the start of the slot's data, as they are in the file.
  void load(Slot& slot, std::span<const Chunk> chunks) {
    const Layout& layout = session_.layout;
    const std::size_t streams = layout.streams().size();
    DeviceBatch::Work& work = slot.work;
    work = {std::vector<std::uint32_t>(chunks.size()), std::vector<const char*>(chunks.size()),
            std::vector<Cursor>(chunks.size() * streams)};
    slot.heads.resize(chunks.size());
    const auto copy_of = [&](const Chunk& chunk) { return slot.room->data() + (chunk.offset - chunks[0].offset); };
    share_out(chunks.size(), [&](std::size_t from, std::size_t to) {
      session_.staging.upload(copy_of(chunks[from]), file_bytes(chunks.subspan(from, to - from)),
                              [&](std::span<char> piece, std::size_t at) { read_(piece, chunks[from].offset + at); });
      for (std::size_t i = from; i < to; ++i) {
        const Chunk& chunk = chunks[i];
        std::string& head = slot.heads[i];
        head.resize(std::min(layout.head_size(), chunk.bytes));
        read_(head, chunk.offset);
        work.first_records[i] = copy_of(chunk);
        const bool opens = layout.open(head, chunk.bytes, copy_of(chunk), {&work.cursors[i * streams], streams});
        work.points[i] = opens && layout.may_hold(head, chunk.points) ? chunk.points : 0;
      }
    });
  }

  /// After the compressed bytes, run by run, so that what a launch has made is fetched in long stretches.
  void place_records(Slot& slot, std::span<const Chunk> chunks) const {
    char* next = slot.room->data() + file_bytes(chunks);
    for (std::size_t run = 0, runs = DeviceBatch::runs_for(most_points(chunks)); run < runs; ++run) {
      for (const Chunk& chunk : chunks) {
        slot.work.records.push_back(std::exchange(next, next + points_in_run(chunk, run) * record_size()));
      }
    }
  }

  void hand_over(const Slot& slot, std::size_t from, std::size_t to, const Take& take) {
    const std::span<const Chunk> chunks = chunks_of(*slot.batch);
    const std::size_t runs = DeviceBatch::runs_for(most_points(chunks.subspan(from, to - from)));
    for (std::size_t run = 0; run < runs; ++run) {
      const auto bytes_of = [&](std::size_t chunk) { return points_in_run(chunks[chunk], run) * record_size(); };
      slot.room->wait_for_run(run);
      for (std::size_t first = from, past = from; first < to; first = past) {
        std::size_t bytes = 0;
        while (past < to && bytes + bytes_of(past) <= Staging::piece_bytes) bytes += bytes_of(past++);
        session_.staging.download(slot.work.records[run * chunks.size() + first], bytes, [&](std::string_view piece) {
          for (std::size_t i = first; i < past; piece.remove_prefix(bytes_of(i++))) {
            const std::size_t count = points_in_run(chunks[i], run);
            if (count != 0) take(piece.data(), chunks[i].first + run * run_points, count);
          }
        });
      }
    }
  }

  [[nodiscard]] bool is_sound(const Slot& slot, std::size_t index) const {
    const Chunk& chunk = chunks_of(*slot.batch)[index];
    const std::size_t streams = session_.layout.streams().size();
    return slot.work.points[index] != 0 &&
           session_.layout.bytes_taken(slot.heads[index], chunk.points, {&slot.ends[index * streams], streams}) ==
               chunk.bytes;
  }

  Session session_;
  std::unique_ptr<Device> queue_;
  std::vector<Chunk> chunks_;
  Read read_;
  std::vector<std::size_t> starts_{0};  ///< The first chunk of each batch, and the end.
  std::array<Slot, 2> slots_;
};

}  // namespace

std::unique_ptr<BatchDecoder> BatchDecoder::open(const Coprocessor& coprocessor, const Layout& layout,
                                                 const std::vector<Chunk>& chunks, Read read) {
  if (chunks.empty() || layout.format().record_size > Session::longest_record) return nullptr;
  if (!coprocessor.pays_for((points_in(chunks) - 1) / usual_chunk_points + 1)) return nullptr;
  // A warp counts a stream's bytes in 32 bits.
  if (std::ranges::max(chunks, {}, &Chunk::bytes).bytes > INT32_MAX || most_points(chunks) > 1U << 24) return nullptr;
  try {
    auto decoder = std::make_unique<TwoBatches>(coprocessor, layout, chunks, std::move(read));
    if (!decoder->pays(coprocessor)) return nullptr;
    decoder->allocate();
    return decoder;
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace cloudsieve::formats::laz
