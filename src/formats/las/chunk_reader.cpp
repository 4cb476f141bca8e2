#include "formats/las/chunk_reader.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace cloudsieve::formats::las {

/// A table that many threads fill with the file's points from `first` on.
class ChunkReader::Slice {
 public:
  Slice(const RecordLayout& layout, std::uint64_t first, std::uint64_t count, const Progress& progress,
        const Inspect& inspect)
      : table(make_table(layout.column_fields(), count)),
        layout_(layout),
        first_(first),
        progress_(progress),
        inspect_(inspect) {}

  /// Of records that start with the file's point `next`, takes those that belong here.
  void take(const char* records, std::uint64_t next, std::size_t count) {
    const std::uint64_t from = std::max(next, first_);
    const std::uint64_t to = std::min(next + count, first_ + table.size);
    if (from >= to) return;
    unpack(layout_, records + (from - next) * layout_.size, to - from, table, from - first_);
    inspect_(table, from - first_, to - from);
    const std::uint64_t done = done_ += to - from;
    const bool is_due = done / report_points != (done - (to - from)) / report_points || done == table.size;
    if (progress_ && is_due) progress_(std::min(static_cast<double>(done) / table.size, 1.0));
  }

  [[nodiscard]] std::uint64_t end() const { return first_ + table.size; }

  Table table;

 private:
  static constexpr std::uint64_t report_points = 1U << 15;

  const RecordLayout& layout_;
  std::uint64_t first_;
  const Progress& progress_;
  const Inspect& inspect_;
  std::atomic<std::uint64_t> done_ = 0;
};

ChunkReader::ChunkReader(InputFile file, Compression compression, RecordLayout layout, std::vector<Chunk> chunks,
                         const Coprocessor* coprocessor)
    : file_(std::move(file)),
      compression_(std::move(compression)),
      layout_(std::move(layout)),
      chunks_(std::move(chunks)),
      coprocessor_(compression_.layout() && compression_.chunked() ? coprocessor : nullptr) {
  compression_.decode_only(layout_);
  std::erase_if(chunks_, [](const Chunk& chunk) { return chunk.points == 0; });
}

Table ChunkReader::read(std::uint64_t first, std::uint64_t count, const Progress& progress, const Inspect& inspect) {
  Slice slice(layout_, first, count, progress, inspect);
  if (count == 0) return std::move(slice.table);
  const std::size_t from = std::ranges::upper_bound(chunks_, first, {}, &Chunk::first) - chunks_.begin() - 1;
  const std::size_t to = std::ranges::lower_bound(chunks_, first + count, {}, &Chunk::first) - chunks_.begin();
  const std::vector<std::size_t> left = read_in_batches(from, to, slice);
  parallel_for(left.size(), [&](std::size_t index) { read_on_core(chunks_[left[index]], slice); });
  return std::move(slice.table);
}

std::vector<std::size_t> ChunkReader::read_in_batches(std::size_t from, std::size_t to, Slice& slice) {
  const std::scoped_lock lock(mutex_);
  if (coprocessor_ != nullptr) {
    batches_ = laz::BatchDecoder::open(
        *std::exchange(coprocessor_, nullptr), *compression_.layout(), chunks_,
        [this](std::span<char> bytes, std::uint64_t offset) { file_.read_into(bytes.data(), offset, bytes.size()); });
  }
  if (batches_) return batches_->decode(from, to, std::bind_front(&Slice::take, &slice));
  std::vector<std::size_t> all(to - from);
  std::iota(all.begin(), all.end(), from);
  return all;
}

std::uint64_t ChunkReader::bytes_for(const Chunk& chunk, std::uint64_t points) const {
  if (compression_.layered() || points == chunk.points) return chunk.bytes;
  return std::min(chunk.bytes, most_bytes_for(points, layout_.size));
}

void ChunkReader::read_on_core(const Chunk& chunk, Slice& slice) const {
  // Whoever reads the rest of it finds any damage there.
  const std::uint64_t points = std::min(chunk.points, slice.end() - chunk.first);
  const std::string bytes = file_.read(chunk.offset, bytes_for(chunk, points));
  std::uint64_t next = chunk.first;
  const auto used = compression_.decode(bytes, points, [&](const char* records, std::size_t count) {
    slice.take(records, std::exchange(next, next + count), count);
  });
  // LAZ has no checksum, but a damaged stream almost never ends on the right byte.
  if (!used || (compression_.chunked() && points == chunk.points && *used != bytes.size()) ||
      compression_.stated_points(bytes).value_or(chunk.points) != chunk.points) {
    throw Error("the compressed points {} to {}, at byte {}, are corrupt or not as many as the header says",
                with_commas(chunk.first + 1), with_commas(chunk.first + chunk.points), with_commas(chunk.offset));
  }
}

Table ChunkReader::read_start(std::size_t index, std::uint64_t count) const {
  const Chunk& chunk = chunks_[index];
  Table table = make_table(layout_.column_fields(), std::min(count, chunk.points));
  if (table.size == 0) return table;
  std::size_t next = 0;
  const auto take = [&](const char* records, std::size_t run) {
    unpack(layout_, records, run, table, std::exchange(next, next + run));
  };
  if (!compression_.decode(file_.read(chunk.offset, bytes_for(chunk, table.size)), table.size, take)) {
    throw Error("the compressed points at byte {} are corrupt", with_commas(chunk.offset));
  }
  return table;
}

}  // namespace cloudsieve::formats::las
