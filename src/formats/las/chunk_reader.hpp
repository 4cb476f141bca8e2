#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "formats/las/laz.hpp"
#include "formats/laz/batch_decoder.hpp"

namespace cloudsieve::formats::las {

using laz::Chunk;

/// Turns the chunks of a LAZ file into tables: on a coprocessor where that is quicker, and otherwise on all cores.
/// What the coprocessor cannot decode goes to the cores too, so it is they who tell of damage.
class ChunkReader {
 public:
  /// Layers that hold none of the layout's fields are skipped.
  ChunkReader(InputFile file, Compression compression, RecordLayout layout, std::vector<Chunk> chunks,
              const Coprocessor* coprocessor);

  /// Sees each few points of a table while they are in a core's cache. They may be garbage that is put right later.
  using Inspect = std::function<void(const Table& table, std::size_t first, std::size_t count)>;

  /// Any run of points, from any thread.
  Table read(std::uint64_t first, std::uint64_t count, const Progress& progress, const Inspect& inspect);

  [[nodiscard]] std::size_t chunk_count() const { return chunks_.size(); }
  /// A chunk can only be decoded from its start.
  [[nodiscard]] Table read_start(std::size_t index, std::uint64_t count) const;

 private:
  class Slice;

  /// Returns those that are still to be read.
  std::vector<std::size_t> read_in_batches(std::size_t from, std::size_t to, Slice& slice);
  /// Those of its bytes that its first so many points need.
  [[nodiscard]] std::uint64_t bytes_for(const Chunk& chunk, std::uint64_t points) const;
  void read_on_core(const Chunk& chunk, Slice& slice) const;

  InputFile file_;
  Compression compression_;
  RecordLayout layout_;
  std::vector<Chunk> chunks_;  ///< None is empty.

  std::mutex mutex_;                ///< For these two.
  const Coprocessor* coprocessor_;  ///< Null once it has been asked.
  std::unique_ptr<laz::BatchDecoder> batches_;
};

/// Even noise does not double in size.
constexpr std::uint64_t most_bytes_for(std::uint64_t points, std::size_t record_size) {
  return 2 * (points + 64) * record_size;
}

}  // namespace cloudsieve::formats::las
