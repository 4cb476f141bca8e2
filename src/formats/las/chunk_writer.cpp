#include "formats/las/chunk_writer.hpp"

#include <algorithm>
#include <utility>

#include "formats/selection.hpp"

namespace cloudsieve::formats::las {

ChunkWriter::ChunkWriter(const WriteRequest& request, const Header& header)
    : file_(request.file),
      compression_(header),
      start_(file_.size()),
      coprocessor_(compression_.layout() ? request.options.coprocessor : nullptr) {
  file_.write(std::string(8, '\0'));
  if (coprocessor_ == nullptr || request.is_slice || compression_.chunk_points() == 0) return;
  open_batches(*std::exchange(coprocessor_, nullptr), written_chunk_points,
               count_kept(request.kept, 0, request.table.size) / written_chunk_points + 1);
}

void ChunkWriter::open_batches(const Coprocessor& coprocessor, std::uint32_t chunk_points, std::uint64_t chunks) {
  batches_ = laz::BatchEncoder::open(coprocessor, *compression_.layout(), chunk_points, chunks,
                                     [this](std::string_view chunk) {
                                       file_.write(chunk);
                                       sizes_.push_back({.bytes = static_cast<std::uint32_t>(chunk.size())});
                                     });
}

void ChunkWriter::add(std::size_t count, const std::function<std::string(std::size_t)>& records) {
  // Slices do not say how many will follow. Once the cores have spent what a batch costs, the rest is likely to be
  // long.
  if (coprocessor_ != nullptr && coprocessor_->pays_for(sizes_.size()))
    open_batches(*std::exchange(coprocessor_, nullptr), written_chunk_points, UINT32_MAX);
  encode(count, records);
}

void ChunkWriter::add_uneven(std::span<const std::uint32_t> points,
                             const std::function<std::string(std::size_t)>& records) {
  // Each chunk of a batch takes the room of the largest.
  constexpr std::uint32_t largest_batched = 1 << 18;
  if (points.empty()) return;
  const std::uint32_t largest = std::ranges::max(points);
  if (coprocessor_ != nullptr && largest <= largest_batched)
    open_batches(*coprocessor_, (largest + 7) / 8 * 8, points.size());
  const std::size_t first = sizes_.size();
  encode(points.size(), records);
  if (batches_) std::exchange(batches_, nullptr)->finish();
  for (std::size_t i = 0; i < points.size(); ++i) sizes_[first + i].points = points[i];
}

void ChunkWriter::encode(std::size_t count, const std::function<std::string(std::size_t)>& records) {
  if (batches_) return batches_->add(count, records);
  const std::size_t first = sizes_.size();
  sizes_.resize(first + count);
  write_blocks(file_, count, [&](std::size_t index) {
    std::string chunk = compression_.encode(records(index));
    sizes_[first + index].bytes = chunk.size();
    return chunk;
  });
}

void ChunkWriter::finish() {
  if (batches_) batches_->finish();
  std::string table_offset;
  append(table_offset, file_.size());
  file_.write_at(start_, table_offset);
  file_.write(encode_chunk_table(sizes_, /*with_points=*/compression_.chunk_points() == 0));
}

}  // namespace cloudsieve::formats::las
