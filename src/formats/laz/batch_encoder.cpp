#include "formats/laz/batch_encoder.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "formats/laz/chunk.hpp"
#include "formats/laz/device_batch.hpp"

namespace cloudsieve::formats::laz {
namespace {

/// Each has a queue of its own, and CUDA runs eight queues side by side.
constexpr std::size_t slot_count = 6;
constexpr double memory_share = 0.8;

class RingOfBatches final : public BatchEncoder {
 public:
  RingOfBatches(const Coprocessor& coprocessor, const Layout& layout, std::uint32_t chunk_points, std::uint64_t chunks,
                Write write)
      : session_(coprocessor, layout, memory_share), chunk_points_(chunk_points), write_(std::move(write)) {
    const std::uint64_t fit = session_.memory / (chunk_bytes() + DeviceBatch::bytes_per_chunk(session_));
    // The cores make records no quicker than half of the device encodes them.
    const std::uint64_t wanted = std::min<std::uint64_t>(chunks, session_.needs.chunks_at_once / 2);
    batch_size_ = std::min(fit / slot_count, (wanted + slot_count - 1) / slot_count);
  }

  [[nodiscard]] std::size_t chunks_at_once() const { return batch_size_ * slot_count; }

  void allocate(const Coprocessor& coprocessor) {
    for (Slot& slot : slots_) {
      slot.queue = coprocessor.open();
      slot.room.emplace(session_, *slot.queue, batch_size_, DeviceBatch::runs_for(chunk_points_),
                        batch_size_ * chunk_bytes());
    }
  }

  ~RingOfBatches() override {
    for (const Slot& slot : slots_) {
      if (slot.written.valid()) slot.written.wait();
    }
  }

  void add(std::size_t count, const std::function<std::string(std::size_t)>& records) override {
    for (std::size_t done = 0; done < count;) {
      Slot& slot = slots_[sent_ % slot_count];
      if (slot.written.valid()) slot.written.get();
      const std::size_t more = std::min(count - done, batch_size_ - filled_);
      slot.chunks.resize(filled_ + more);
      parallel_for(more, [&](std::size_t i) {
        const std::string bytes = records(done + i);
        slot.chunks[filled_ + i] = {bytes.substr(0, record_size()),
                                    static_cast<std::uint32_t>(bytes.size() / record_size())};
        session_.staging.upload(records_of(slot, filled_ + i), bytes.data(), bytes.size());
      });
      done += more;
      filled_ += more;
      if (filled_ == batch_size_) send();
    }
  }

  void finish() override {
    if (filled_ != 0) send();
    if (latest_.valid()) latest_.get();
  }

 private:
  struct Head {
    std::string first_record;
    std::uint32_t points = 0;
  };

  /// Its data has the records of each chunk, and after them the room for that chunk's streams.
  struct Slot {
    std::unique_ptr<Device> queue;
    std::optional<DeviceBatch> room;
    std::vector<Head> chunks;
    std::shared_future<void> written;
  };

  [[nodiscard]] std::size_t record_size() const { return session_.layout.format().record_size; }
  /// For so many bytes of each record: enough for noise. A chunk that outgrows it is left to a core.
  [[nodiscard]] std::size_t room_for(std::size_t bytes) const { return bytes * (chunk_points_ / 8 * 9 + 32); }
  [[nodiscard]] std::size_t chunk_bytes() const { return record_size() * chunk_points_ + room_for(record_size()); }
  [[nodiscard]] char* records_of(const Slot& slot, std::size_t chunk) const {
    return slot.room->data() + chunk * chunk_bytes();
  }

  [[nodiscard]] DeviceBatch::Work work_of(const Slot& slot) const {
    DeviceBatch::Work work;
    for (std::size_t i = 0; i < slot.chunks.size(); ++i) {
      work.points.push_back(slot.chunks[i].points);
      char* bytes = records_of(slot, i) + record_size() * chunk_points_;
      for (const Stream& stream : session_.layout.streams()) {
        work.cursors.push_back({bytes + room_for(stream.field_at), room_for(stream.field_size)});
      }
    }
    for (std::size_t first = 0; first < chunk_points_; first += DeviceBatch::run_points) {
      for (std::size_t i = 0; i < slot.chunks.size(); ++i)
        work.records.push_back(records_of(slot, i) + first * record_size());
    }
    return work;
  }

  void send() {
    Slot& slot = slots_[sent_++ % slot_count];
    filled_ = 0;
    slot.room->start(Direction::encode, work_of(slot));
    latest_ = slot.written = std::async(std::launch::async, [this, &slot, earlier = latest_]() mutable {
      // Or each task would keep all those before it.
      const std::shared_future<void> turn = std::move(earlier);
      const std::vector<std::string> chunks = collect(slot);
      if (turn.valid()) turn.get();
      for (const std::string& chunk : chunks) write_(chunk);
    });
  }

  std::vector<std::string> collect(Slot& slot) {
    std::vector<Cursor> cursors = slot.room->finish();
    const std::size_t streams = session_.layout.streams().size();
    std::vector<std::string> chunks(slot.chunks.size());
    parallel_for(chunks.size(), [&](std::size_t i) { chunks[i] = fetch(slot, i, {&cursors[i * streams], streams}); });
    return chunks;
  }

  std::string fetch(const Slot& slot, std::size_t index, std::span<Cursor> cursors) {
    const Head& head = slot.chunks[index];
    const auto gave_up = [](const Cursor& cursor) { return cursor.damaged || cursor.at + 4 > cursor.size; };
    if (std::ranges::any_of(cursors, gave_up)) {
      std::string records(head.points * record_size(), '\0');
      session_.staging.download(records.data(), records_of(slot, index), records.size());
      return encode_chunk(session_.layout, records);
    }
    std::vector<std::string> streams(cursors.size());
    for (std::size_t i = 0; i < cursors.size(); ++i) {
      if (!cursors[i].needed) continue;
      session_.staging.download(cursors[i].bytes, cursors[i].at, [&](std::string_view piece) { streams[i] += piece; });
      cursors[i].bytes = streams[i].data();
    }
    return session_.layout.assemble(head.first_record, head.points, cursors);
  }

  Session session_;
  std::size_t chunk_points_;
  Write write_;
  std::size_t batch_size_;
  std::array<Slot, slot_count> slots_;
  std::size_t sent_ = 0;    ///< Batches.
  std::size_t filled_ = 0;  ///< Chunks of the next batch.
  std::shared_future<void> latest_;
};

}  // namespace

std::unique_ptr<BatchEncoder> BatchEncoder::open(const Coprocessor& coprocessor, const Layout& layout,
                                                 std::uint32_t chunk_points, std::uint64_t chunks, Write write) {
  if (layout.format().record_size > Session::longest_record || !coprocessor.pays_for(chunks)) return nullptr;
  try {
    auto encoder = std::make_unique<RingOfBatches>(coprocessor, layout, chunk_points, chunks, std::move(write));
    // Even at half the cores' speed it pays in a long file, since they are then free to read and filter.
    if (!coprocessor.pays_for(2 * encoder->chunks_at_once())) return nullptr;
    encoder->allocate(coprocessor);
    return encoder;
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace cloudsieve::formats::laz
