#include "formats/las/chunk_writer.hpp"

#include <utility>

#include "formats/las/chunk_table.hpp"
#include "formats/selection.hpp"

namespace cloudsieve::formats::las {

ChunkWriter::ChunkWriter(const WriteRequest& request, const Header& header)
    : file_(request.file),
      compression_(header),
      start_(file_.size()),
      coprocessor_(compression_.layout() ? request.options.coprocessor : nullptr) {
  file_.write(std::string(8, '\0'));
  if (coprocessor_ == nullptr || request.is_slice) return;
  open_batches(count_kept(request.kept, 0, request.table.size) / written_chunk_points + 1);
}

void ChunkWriter::open_batches(std::uint64_t chunks) {
  batches_ = laz::BatchEncoder::open(*std::exchange(coprocessor_, nullptr), *compression_.layout(),
                                     written_chunk_points, chunks, [this](std::string_view chunk) {
                                       file_.write(chunk);
                                       chunk_bytes_.push_back(chunk.size());
                                     });
}

void ChunkWriter::add(std::size_t count, const std::function<std::string(std::size_t)>& records) {
  // Slices do not say how many will follow. Once the cores have spent what a batch costs, the rest is likely to be
  // long.
  if (coprocessor_ != nullptr && coprocessor_->pays_for(chunk_bytes_.size())) open_batches(UINT32_MAX);
  if (batches_) return batches_->add(count, records);
  const std::size_t first = chunk_bytes_.size();
  chunk_bytes_.resize(first + count);
  write_blocks(file_, count, [&](std::size_t index) {
    std::string chunk = compression_.encode(records(index));
    chunk_bytes_[first + index] = chunk.size();
    return chunk;
  });
}

void ChunkWriter::finish() {
  if (batches_) batches_->finish();
  std::string table_offset;
  append(table_offset, file_.size());
  file_.write_at(start_, table_offset);
  file_.write(encode_chunk_table(chunk_bytes_));
}

}  // namespace cloudsieve::formats::las
